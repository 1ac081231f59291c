#pragma once

#include "isa/ame/unit.hpp"
#include "isa/riscv/hart.hpp"

namespace tilesim::models::ame {

/// Attaches a matrix unit to a hart, with a clock that stands still until it is advanced.
class UnitEnvironment : public riscv::Environment {
 public:
  UnitEnvironment(riscv::Hart& hart, tilesim::ame::Unit& unit, riscv::Ram ram)
      : hart_(hart), unit_(unit), ram_(ram) {}
  virtual ~UnitEnvironment() = default;

  void advance(std::uint64_t cycles) { cycle_ += cycles; }
  [[nodiscard]] std::uint64_t cycle() const override { return cycle_; }
  void fence() override {}

  std::optional<riscv::Exception> execute_custom(std::uint32_t word) final {
    const tilesim::ame::Outcome outcome =
        unit_.execute(word, std::span(hart_.registers).first<32>(), {ram_.base, ram_.bytes});
    observe(outcome);
    if (outcome.result) hart_.set_x(word >> 7 & 31, *outcome.result);
    if (!outcome.trap) return std::nullopt;
    return riscv::Exception{static_cast<riscv::Cause>(outcome.trap->cause), outcome.trap->value};
  }

  std::optional<std::uint64_t> read_custom_csr(unsigned number) final {
    const auto csr = find_csr(number);
    if (!csr) return std::nullopt;
    observe(*csr);
    return unit_.read_csr(*csr);
  }

  bool write_custom_csr(unsigned number, std::uint64_t value) final {
    const auto csr = find_csr(number);
    return csr && unit_.write_csr(*csr, value);
  }

  [[nodiscard]] unsigned custom_status() const final {
    return static_cast<unsigned>(unit_.status());
  }

  bool set_custom_status(unsigned status) final {
    return unit_.set_status(static_cast<tilesim::ame::ContextStatus>(status));
  }

 private:
  /// An instruction has been executed, or a CSR is about to be read.
  virtual void observe(const tilesim::ame::Outcome&) {}
  virtual void observe(tilesim::ame::Csr) {}

  [[nodiscard]] std::optional<tilesim::ame::Csr> find_csr(unsigned number) const {
    return tilesim::ame::find_csr(unit_.config().csrs, number);
  }

  riscv::Hart& hart_;
  tilesim::ame::Unit& unit_;
  riscv::Ram ram_;
  std::uint64_t cycle_ = 0;
};

}  // namespace tilesim::models::ame
