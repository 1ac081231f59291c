#pragma once

#include <cstdint>
#include <string_view>

namespace tilesim::riscv {

/// The exceptions that a hart with M-mode alone can take, by their codes in `mcause`.
enum class Cause {
  fetch_fault = 1,
  illegal_instruction = 2,
  breakpoint = 3,
  load_misaligned = 4,
  load_fault = 5,
  store_misaligned = 6,
  store_fault = 7,
  environment_call = 11,
};

constexpr std::string_view name(Cause cause) {
  switch (cause) {
    case Cause::fetch_fault: return "instruction access fault";
    case Cause::illegal_instruction: return "illegal instruction";
    case Cause::breakpoint: return "breakpoint";
    case Cause::load_misaligned: return "load address misaligned";
    case Cause::load_fault: return "load access fault";
    case Cause::store_misaligned: return "store address misaligned";
    case Cause::store_fault: return "store access fault";
    case Cause::environment_call: return "environment call";
  }
  return "";
}

struct Exception {
  Cause cause = Cause::illegal_instruction;
  std::uint64_t value = 0;  ///< For `mtval`.
};

}  // namespace tilesim::riscv
