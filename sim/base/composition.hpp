#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include "sim/base/buffer_roles.hpp"

// The order of a run's calls, and which tile each buffer holds for each. An AIE core and a RISC-V
// hart both run their steps with this.
namespace tilesim {

/// One argument of a run, with the parameter that it is for.
struct Slot {
  std::size_t index;  ///< Across all steps.
  std::size_t step;
  std::uint32_t calls;  ///< How often its step is called.
  const Signature& entry;
  const Parameter& parameter;
  const Argument& argument;

  /// Null unless the argument brings a buffer of its own.
  [[nodiscard]] const Buffer* buffer() const { return std::get_if<Buffer>(&argument); }
  [[nodiscard]] std::uint64_t bytes() const { return tile_bytes(*buffer(), calls); }
  /// A scalar's bits, in its parameter's type.
  [[nodiscard]] std::uint64_t bits() const;
  /// As messages have it, with its quotes.
  [[nodiscard]] std::string name() const;
  [[noreturn]] void reject(const std::string& why) const;
};

/// What a machine does for a composition. Its buffers are those of the slots that bring one.
class Processor {
 public:
  virtual ~Processor() = default;

  virtual std::span<std::uint8_t> memory(const Slot& slot) = 0;
  /// Readies an `out` for its stores to be watched.
  virtual void forget_stores(const Slot& slot) = 0;
  virtual void check_stores(const Slot& slot) = 0;

  struct Outcome {
    std::uint64_t cycles;
    bool stopped;
  };
  virtual Outcome call(std::size_t step) = 0;
};

/// Steps that have been held against their functions. It points into both.
class Composition {
 public:
  /// Throws BadRequest.
  Composition(std::span<const Signature> entries, std::span<const Step> steps, std::uint32_t calls);

  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }
  /// The slot whose buffer this one names, however indirectly, and the offset into that buffer.
  [[nodiscard]] std::pair<const Slot&, std::uint64_t> resolve(const Slot& slot) const;

  void run(Processor& processor, CallRecord& record) const;

 private:
  void check_same(const Slot& slot, const SameBuffer& same) const;
  void load(Processor& processor, std::uint32_t call) const;
  void call_steps(Processor& processor, Step::Phase phase, CallRecord& record) const;
  void save(Processor& processor, std::uint32_t call, CallRecord& record) const;

  std::span<const Step> steps_;
  std::uint32_t calls_;
  std::list<Signature> inferred_;  // For the steps that call machine code.
  std::vector<Slot> slots_;
};

}  // namespace tilesim
