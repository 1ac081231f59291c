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
/// A step that leaves a block remembers where it went. As on hardware, a store to code shows only
/// after `fence.i`.
///
/// The `Observer` keeps the time, and cannot change a result. The cycle goes from step to step as
/// an argument, so that it stays in a register. Each of these is given it, and returns what it
/// becomes:
///
///   template <Op> begin(now, const Instruction&);    // It is about to execute.
///   access(now, address, size, is_store);            // It touched memory.
///   template <Op> retire(now, const Instruction&);   // It raised no exception.
///   redirect(now);                                   // It jumped.
///
/// Wherever other code may run, `set_cycle(now)` hands it back, and `cycle()` takes it up again.
template <class Word, class Observer>
class Interpreter {
 public:
  /// With `single_step`, each block is one instruction.
  Interpreter(const Context& context, Observer& observer, std::optional<std::uint64_t> stop_address,
              bool single_step)
      : context_(context),
        observer_(observer),
        stop_address_(stop_address),
        longest_block_(single_step ? 1 : 64) {}

  /// Runs one block, and then more until the observer's cycle reaches `horizon`.
  /// After an exception, `Hart::pc` is still that of the instruction that raised it.
  Pause run(std::uint64_t horizon) {
    Hart& hart = context_.hart;
    horizon_ = horizon;
    do {
      const Step*& first = recent(hart.pc);
      if (first->pc != hart.pc) {
        if (hart.pc == stop_address_) return Pause::stop_address;
        const Step* found = block_at(hart.pc);
        if (found == nullptr) return Pause::exception;
        first = found;
      }
      const Flow flow = first->run(first, *this, hart, observer_, observer_.cycle());
      if (flow == Flow::exception) return Pause::exception;
      if (flow == Flow::watched_store) return Pause::watched_store;
      if (flow == Flow::refetch) forget();
    } while (observer_.cycle() < horizon);
    return Pause::horizon;
  }

  /// The latest.
  [[nodiscard]] const Exception& exception() const { return context_.exception; }

 private:
  struct Step;
  using Handler = Flow (*)(const Step*, Interpreter&, Hart&, Observer&, std::uint64_t now);

  struct Step {
    Handler run;
    Word pc;
    Instruction in;
    mutable const Step* link;  ///< The block that it last left for.
  };

  /// Stands for a block that is not known. No instruction is at an odd address.
  static inline const Step unknown{nullptr, 1, {}, nullptr};
  static constexpr std::size_t recent_count = 4096;
  static constexpr std::size_t most_blocks = 1 << 16;

  template <Op op>
  static Flow perform(const Step* step, Interpreter& self, Hart& hart, Observer& observer,
                      std::uint64_t now) {
    constexpr bool uses_fpu = row(op).uses_float_registers(), rounds = row(op).has("rm");
    constexpr bool calls_out = row(op).unit == Unit::system;
    now = observer.template begin<op>(now, step->in);
    if (calls_out) observer.set_cycle(now);
    Execution<Word, Observer> execution(self.context_, hart, observer, now, step->in, step->pc);
    const Flow flow = uses_fpu && !execution.prepare_fpu(rounds) ? execution.illegal()
                                                                 : Meaning<op>::of(execution);
    now = calls_out ? observer.cycle() : execution.now();
    if (flow == Flow::exception) [[unlikely]] {
      return stop_before(step, hart, observer, now, flow);
    }
    now = observer.template retire<op>(now, step->in);
    if (flow == Flow::next) {
      [[clang::musttail]] return step[1].run(step + 1, self, hart, observer, now);
    }
    if (flow != Flow::jump) return stop_before(step + 1, hart, observer, now, flow);
    hart.retired += step->in.position + 1;
    [[clang::musttail]] return go_on(step, self, hart, observer, observer.redirect(now));
  }

  static Flow stop_before(const Step* step, Hart& hart, Observer& observer, std::uint64_t now,
                          Flow why) {
    hart.retired += step->in.position;
    hart.pc = step->pc;
    observer.set_cycle(now);
    return why;
  }

  static Flow leave_block(const Step* step, Interpreter& self, Hart& hart, Observer& observer,
                          std::uint64_t now) {
    hart.retired += step->in.position;
    hart.pc = step->pc;
    [[clang::musttail]] return go_on(step, self, hart, observer, now);
  }

  /// Enters the block at `Hart::pc`, if there is time and it is at hand.
  [[gnu::always_inline]] static Flow go_on(const Step* step, Interpreter& self, Hart& hart,
                                           Observer& observer, std::uint64_t now) {
    const Word pc = hart.pc;
    const Step* first = step->link;
    if (first->pc != pc) [[unlikely]] {
      step->link = first = self.recent(pc);
    }
    if (first->pc != pc || now >= self.horizon_) [[unlikely]] {
      observer.set_cycle(now);
      return Flow::jump;
    }
    [[clang::musttail]] return first->run(first, self, hart, observer, now);
  }

  static constexpr Handler handlers[] = {
#define INSTRUCTION(name, ...) perform<Op::op_##name>,
#include "isa/riscv/instructions.inc"
#undef INSTRUCTION
  };

  /// Takes the place of the handler of an instruction that the watcher may want to hear of.
  static Flow perform_watched(const Step* step, Interpreter& self, Hart& hart, Observer& observer,
                              std::uint64_t now) {
    const Watch& watch = self.context_.watch;
    const Instruction& in = step->in;
    if (step->pc == watch.landmark) watch.watcher->on_landmark();
    const Word address = hart.registers[in.rs1] + in.immediate;
    if (address - watch.begin < watch.size && row(in.op).access_bytes() != 0) {
      const bool is_store = row(in.op).unit == Unit::store ||
                            (row(in.op).unit == Unit::atomic && row(in.op).has("rs2"));
      watch.watcher->on_access({step->pc, address, row(in.op).access_bytes(), is_store});
    }
    [[clang::musttail]] return handlers[static_cast<int>(in.op)](step, self, hart, observer, now);
  }

  Handler handler_of(const Instruction& in, Word pc) const {
    const Watch& watch = context_.watch;
    const bool may_touch = watch.size != 0 && row(in.op).access_bytes() != 0 && in.rs1 != abi::sp;
    return may_touch || pc == watch.landmark ? perform_watched : handlers[static_cast<int>(in.op)];
  }

  const Step*& recent(Word pc) { return recent_[pc / 2 % recent_count]; }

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
      steps.push_back({handler_of(*in, pc), pc, *in, &unknown});
      pc += in->length;
      if (row(in->op).unit == Unit::jump) break;
    }
    const Instruction none{.position = static_cast<std::uint8_t>(steps.size())};
    steps.push_back({leave_block, pc, none, &unknown});
    return steps;
  }

  void forget() {
    blocks_.clear();
    std::ranges::fill(recent_, &unknown);
  }

  Context context_;
  std::uint64_t horizon_ = 0;
  Observer& observer_;
  std::optional<std::uint64_t> stop_address_;
  std::size_t longest_block_;
  std::vector<const Step*> recent_ = std::vector(recent_count, &unknown);
  std::unordered_map<std::uint64_t, std::vector<Step>> blocks_;
};

}  // namespace tilesim::riscv
