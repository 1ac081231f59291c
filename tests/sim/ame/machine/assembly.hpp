#pragma once

#include <doctest/doctest.h>

#include <string>

#include "sim/compile/riscv_build.hpp"
#include "sim/riscv/machine.hpp"

namespace tilesim::test {

/// Builds labelled routines, with a `main` and 64 KiB of zeros at `data`.
inline RiscvProgram assemble(unsigned xlen, const std::string& routines) {
  const std::string text = ".bss\n.balign 4096\ndata: .zero 65536\n.text\n.option norelax\n" +
                           routines + "\n.globl main\nmain: la a0, data\nret\n";
  return {build_riscv({.sources = {{.path = "test.S", .text = text}}, .xlen = xlen}).elf, "test.S"};
}

/// A machine whose start-up code has run, so that its routines can be called.
inline RiscvMachine boot(const RiscvProgram& program, const RiscvConfig& config = {}) {
  RiscvMachine machine(program, config);
  REQUIRE(machine.run({.stop_address = program.symbol("main").address, .timing = false}).ok());
  return machine;
}

}  // namespace tilesim::test
