#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "isa/riscv/fpu.hpp"
#include "isa/riscv/instruction.hpp"
#include "isa/riscv/trap.hpp"

namespace tilesim::riscv {

/// What lies around a hart: the time, and the unit on the custom-1 opcode.
class Environment {
 public:
  [[nodiscard]] virtual std::uint64_t cycle() const = 0;
  virtual void fence() = 0;

  virtual std::optional<Exception> execute_custom(std::uint32_t word) = 0;
  /// These refuse a CSR that the unit lacks, or that may not be touched now.
  virtual std::optional<std::uint64_t> read_custom_csr(unsigned number) = 0;
  virtual bool write_custom_csr(unsigned number, std::uint64_t value) = 0;
  /// The MS field of `mstatus`. The unit may refuse a value.
  [[nodiscard]] virtual unsigned custom_status() const = 0;
  virtual bool set_custom_status(unsigned status) = 0;

 protected:
  ~Environment() = default;
};

/// The registers that the calling convention gives a job.
namespace abi {
inline constexpr unsigned ra = 1, sp = 2, s0 = 8, a0 = 10, a1 = 11, argument_registers = 8;

/// s0 to s11 and fs0 to fs11, which a function must preserve.
constexpr bool is_saved(unsigned number) {
  return number % 32 == 8 || number % 32 == 9 || (number % 32 >= 18 && number % 32 <= 27);
}
}  // namespace abi

/// The architectural state of a hart that has M-mode alone and no source of interrupts.
class Hart {
 public:
  /// The values of FS and MS.
  enum Status : unsigned { off, initial, clean, dirty };

  Hart(unsigned xlen, std::uint64_t pc) : pc(pc), xlen_(xlen) {}

  /// On RV32 an x register holds its value sign-extended.
  std::array<std::uint64_t, register_count> registers = {};
  std::uint64_t pc;
  std::uint64_t retired = 0;
  fpu::Fpu fpu;
  unsigned frm = 0;
  unsigned float_status = off;
  std::optional<std::uint64_t> reservation;

  [[nodiscard]] unsigned xlen() const { return xlen_; }
  [[nodiscard]] std::uint64_t truncate(std::uint64_t value) const {
    return xlen_ == 32 ? static_cast<std::uint32_t>(value) : value;
  }
  [[nodiscard]] std::uint64_t x(unsigned number) const { return truncate(registers[number]); }
  void set_x(unsigned number, std::uint64_t value) {
    if (number != 0) registers[number] = xlen_ == 32 ? static_cast<std::int32_t>(value) : value;
  }

  /// These refuse what would be an illegal instruction. A CSR must be readable to be written.
  std::optional<std::uint64_t> read_csr(unsigned number, Environment& environment) const;
  bool write_csr(unsigned number, std::uint64_t value, Environment& environment);

  [[nodiscard]] std::uint64_t trap_handler() const { return mtvec_ & ~std::uint64_t{3}; }
  /// `pc` is that of the instruction that raised the exception.
  void enter_trap(const Exception& exception);
  /// Returns where to go on.
  std::uint64_t leave_trap();

 private:
  /// Follows a count that never stops, though software may set it or hold it.
  struct Counter {
    std::uint64_t offset = 0;
    bool held = false;

    [[nodiscard]] std::uint64_t read(std::uint64_t count) const {
      return held ? offset : offset + count;
    }
    /// The writing instruction itself is not counted.
    void write(std::uint64_t count, std::uint64_t value) {
      offset = held ? value : value - count - 1;
    }
  };

  [[nodiscard]] std::uint64_t read_mstatus(const Environment& environment) const;
  void write_counter(Counter& counter, std::uint64_t count, bool upper, std::uint64_t value) const;

  unsigned xlen_;
  bool interrupts_enabled_ = false, interrupts_were_enabled_ = false;
  std::uint64_t mie_ = 0, mtvec_ = 0, mscratch_ = 0, mepc_ = 0, mcause_ = 0, mtval_ = 0;
  Counter cycles_, instructions_;
};

}  // namespace tilesim::riscv
