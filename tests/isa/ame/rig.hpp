// A matrix unit with X registers and RAM, driven only by instruction words and CSR accesses.
#pragma once

#include <array>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "isa/ame/unit.hpp"
#include "tests/isa/ame/types.hpp"

namespace tilesim::ame_test {

using ame::Config;
using ame::Csr;
using ame::Kind;

/// With as many registers as a unit can have.
inline Config roomy(unsigned tile, unsigned unit_bits = 32) {
  return {.tile = tile, .unit_bits = unit_bits, .m_registers = 32, .accumulators = 16};
}

/// The mnemonics of every instruction of those kinds. A test that walks them misses none.
std::vector<std::string> mnemonics(std::initializer_list<Kind> kinds);

class Rig {
 public:
  static constexpr std::uint64_t ram_base = 0x80000000;

  /// The unit is enabled and acquired.
  explicit Rig(const Config& config, unsigned xlen = 64);

  /// Operands are in assembly order: a matrix register's number, or an X register's value.
  /// A destination X register is left out. Returns "ok", "UN" or the name of the trap.
  std::string run(std::string_view mnemonic, std::initializer_list<std::uint64_t> operands = {});
  /// Runs an instruction that must succeed, and returns what it wrote to an X register, if any.
  std::uint64_t must(std::string_view mnemonic, std::initializer_list<std::uint64_t> operands = {});
  /// Runs an instruction, and checks that it changed nothing but, if it says so, UN.
  std::string refusal(std::string_view mnemonic,
                      std::initializer_list<std::uint64_t> operands = {});

  /// Sets a register's type, and fills as many registers as the elements take.
  void put(unsigned m, Type type, const Elements& elements);
  Elements get(unsigned m, Type type, std::size_t count);
  /// These overwrite M registers from m0 on.
  void put_accumulator(unsigned acc, Type type, Elements square);
  Elements get_accumulator(unsigned acc);

  /// Elements lie end to end in RAM, from that offset on.
  void poke(std::size_t offset, unsigned bits, const Elements& elements);
  [[nodiscard]] Elements peek(std::size_t offset, unsigned bits, std::size_t count) const;

  /// Reads and clears amefflags and amexsat.
  unsigned take_flags();
  void write(Csr csr, std::uint64_t value);

  [[nodiscard]] std::size_t square() const { return unit.config().square_elements(); }
  /// N_sq, for M operands of those types.
  [[nodiscard]] unsigned squares(std::initializer_list<Type> types) const;
  /// Whether each such operand takes at most eight registers.
  [[nodiscard]] bool fits(std::initializer_list<Type> types) const;

  ame::Unit unit;
  std::vector<std::uint8_t> ram;
  ame::Outcome last;

 private:
  /// All that software can see but UN, read from a copy.
  [[nodiscard]] std::string visible_state() const;
};

}  // namespace tilesim::ame_test
