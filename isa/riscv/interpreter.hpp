#pragma once

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <vector>

#include "isa/riscv/execution.hpp"

namespace tilesim::riscv {

template <Op>
struct Meaning;

#define INSTRUCTION(name, bits, operands, unit, width, ...)                                 \
  template <>                                                                               \
  struct Meaning<Op::op_##name> {                                                           \
    [[gnu::always_inline]] static Flow of([[maybe_unused]] auto& i) { return __VA_ARGS__; } \
  };
#include "isa/riscv/instructions.inc"
#undef INSTRUCTION

/// Why an interpreter came back.
enum class Pause { horizon, stop_address, watched_store, exception };

/// Runs a hart. Code is decoded once, into blocks in which each step calls the next as its tail.
/// As on hardware, a store to code shows only after `fence.i`.
///
/// The `Observer` keeps the time, and cannot change a result. It has these members:
///
///   template <Op> void begin(const Instruction&);    // It is about to execute.
///   void access(address, size, is_store);            // It touched memory.
///   template <Op> void retire(const Instruction&);   // It raised no exception.
///   void redirect();                                 // It jumped.
///   std::uint64_t cycle();
template <class Word, class Observer>
class Interpreter {
 public:
  /// With `single_step`, each block is one instruction.
  Interpreter(Context& context, Observer& observer, std::optional<std::uint64_t> stop_address,
              bool single_step)
      : context_(context),
        observer_(observer),
        stop_address_(stop_address),
        longest_block_(single_step ? 1 : 64) {}

  /// Runs one block, and then more until the observer's cycle reaches `horizon`.
  /// After an exception, `Hart::pc` is still that of the instruction that raised it.
  Pause run(std::uint64_t horizon) {
    Hart& hart = context_.hart;
    do {
      Recent& recent = recent_[hart.pc / 2 % recent_count];
      if (recent.pc != hart.pc) [[unlikely]] {
        if (hart.pc == stop_address_) return Pause::stop_address;
        const Step* first = block_at(hart.pc);
        if (first == nullptr) return Pause::exception;
        recent = {hart.pc, first};
      }
      const Flow flow = recent.first->run(recent.first, context_, hart, observer_);
      if (flow > Flow::jump) [[unlikely]] {
        if (flow == Flow::exception) return Pause::exception;
        if (flow == Flow::watched_store) return Pause::watched_store;
        forget();
      }
    } while (observer_.cycle() < horizon);
    return Pause::horizon;
  }

 private:
  struct Step;
  using Handler = Flow (*)(const Step*, Context&, Hart&, Observer&);

  struct Step {
    Handler run;
    Word pc;
    Instruction in;
  };

  struct Recent {
    std::uint64_t pc = 1;  // No instruction is at an odd address.
    const Step* first = nullptr;
  };

  static constexpr std::size_t recent_count = 4096;
  static constexpr std::size_t most_blocks = 1 << 16;

  template <Op op>
  static Flow perform(const Step* step, Context& context, Hart& hart, Observer& observer) {
    constexpr bool uses_fpu = row(op).uses_float_registers(), rounds = row(op).has("rm");
    Execution<Word, Observer> execution(context, hart, observer, step->in, step->pc);
    observer.template begin<op>(step->in);
    const Flow flow = uses_fpu && !execution.prepare_fpu(rounds) ? execution.illegal()
                                                                 : Meaning<op>::of(execution);
    if (flow == Flow::exception) [[unlikely]] {
      hart.pc = step->pc;
      hart.retired += step->in.position;
      return flow;
    }
    observer.template retire<op>(step->in);
    if (flow == Flow::next) {
      [[clang::musttail]] return step[1].run(step + 1, context, hart, observer);
    }
    if (flow == Flow::jump) {
      observer.redirect();
    } else {
      hart.pc = step[1].pc;
    }
    hart.retired += step->in.position + 1;
    return flow;
  }

  static Flow leave_block(const Step* step, Context&, Hart& hart, Observer&) {
    hart.pc = step->pc;
    hart.retired += step->in.position;
    return Flow::next;
  }

  static constexpr Handler handlers[] = {
#define INSTRUCTION(name, ...) perform<Op::op_##name>,
#include "isa/riscv/instructions.inc"
#undef INSTRUCTION
  };

  const Step* block_at(Word pc) {
    if (const auto known = blocks_.find(pc); known != blocks_.end()) return known->second.data();
    std::vector<Step> steps = decode_block(pc);
    if (steps.size() == 1) {
      context_.exception = {Cause::fetch_fault, context_.ram.holds(pc, 2) ? pc + 2 : pc};
      return nullptr;
    }
    if (blocks_.size() == most_blocks) forget();
    return (blocks_[pc] = std::move(steps)).data();
  }

  // A block runs on past branches. A system instruction only ever starts one, so that it sees an
  // exact count of those retired.
  std::vector<Step> decode_block(Word pc) const {
    std::vector<Step> steps;
    while (steps.size() < longest_block_ && pc != stop_address_) {
      std::optional<Instruction> in = fetch(context_.ram, pc, bits_of<Word>);
      if (!in || (row(in->op).unit == Unit::system && !steps.empty())) break;
      in->position = steps.size();
      steps.push_back({handlers[static_cast<int>(in->op)], pc, *in});
      pc += in->length;
      if (row(in->op).unit == Unit::jump) break;
    }
    steps.push_back({leave_block, pc, {.position = static_cast<std::uint8_t>(steps.size())}});
    return steps;
  }

  void forget() {
    blocks_.clear();
    std::ranges::fill(recent_, Recent());
  }

  Context& context_;
  Observer& observer_;
  std::optional<std::uint64_t> stop_address_;
  std::size_t longest_block_;
  std::vector<Recent> recent_ = std::vector<Recent>(recent_count);
  std::unordered_map<std::uint64_t, std::vector<Step>> blocks_;
};

}  // namespace tilesim::riscv
