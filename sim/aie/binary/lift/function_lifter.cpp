#include "sim/aie/binary/lift/function_lifter.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "isa/aie/encoding/instruction_set.hpp"
#include "models/interrupt.hpp"
#include "sim/aie/binary/lift/fetch_rules.hpp"
#include "sim/aie/binary/lift/routine_calls.hpp"
#include "sim/errors.hpp"

namespace tilesim::binary {
namespace {

constexpr std::size_t most_bundles = 200'000;  // Some 25 times what a core can hold.

bool halts(const aie::encoding::Bundle& bundle) {
  const aie::encoding::Instruction& scalar = bundle[aie::encoding::Slot::alu];
  return scalar.form != nullptr && meaning_of(aie::encoding::Outline(scalar)).role == Role::halt;
}

}  // namespace

llvm::FunctionType* FunctionLifter::type(llvm::LLVMContext& context) {
  return llvm::FunctionType::get(
      llvm::Type::getInt64Ty(context),
      {llvm::PointerType::get(context, 0), llvm::Type::getInt32Ty(context)}, false);
}

void FunctionLifter::lift(std::span<const std::uint32_t> entries) {
  llvm::BasicBlock* never = ir_.new_block();
  llvm::SwitchInst* choice = ir_.CreateSwitch(never->getParent()->getArg(1), never);
  ir_.SetInsertPoint(never);
  ir_.CreateUnreachable();
  for (const std::uint32_t entry : entries) {
    ir_.SetInsertPoint(ir_.new_block());
    choice->addCase(ir_.getInt32(entry), ir_.GetInsertBlock());
    go_on_to(entry, {});
  }
  for (; !pending_.empty(); pending_.pop_front()) lift(*pending_.front());
}

void FunctionLifter::lift(const Block& block) {
  check_interrupt();
  ir_.SetInsertPoint(block.start);
  Pipeline pipeline(ir_, meter_, read_ahead_, block.flights);
  for (std::uint32_t address = block.address;;) {
    ir_.address = address;
    if (++bundles_lifted_ > most_bundles) {
      throw CannotBuild(to_string(ir_.program.place_of(address)) +
                        ": a function with so many paths is not modelled");
    }
    const auto bundle = ir_.program.decode(address);
    if (!bundle) return stop_at_unknown_bundle();
    check_loop_setup(ir_, *bundle);
    const std::optional<Flight> jump = pipeline.issue(*bundle, address);
    const std::uint32_t next = address + bundle->format->bytes;
    if (halts(*bundle)) return halt(pipeline);
    if (jump) return branch(pipeline, *jump, next);
    if (ir_.survey.loop_ends.contains(address)) return end_loop(pipeline, next);
    if (ir_.survey.leaders.contains(next)) return go_on_to(next, pipeline.flights);
    address = next;
  }
}

void FunctionLifter::stop_at_unknown_bundle() {
  const std::span code = ir_.program.code_at(ir_.address);
  std::string message = fmt::format("the code runs on to {:#x}, past its end", ir_.address);
  if (!code.empty()) {
    const std::size_t length = aie::encoding::instruction_set(ir_.program.target).length(code[0]);
    const llvm::ArrayRef bytes(code.data(), std::min(length, code.size()));
    message = fmt::format("the bytes {} at {:#x} are no bundle of {}", llvm::toHex(bytes, true),
                          ir_.address, name(ir_.program.target));
  }
  meter_.settle();
  ir_.raise(trap::unknown_bundle, message, true);
  ir_.CreateUnreachable();
}

void FunctionLifter::branch(Pipeline& pipeline, const Flight& flight, std::uint32_t next) {
  const Flight::Jump& jump = *flight.jump;
  const auto take = [&] {
    ir_.address = flight.address;
    if (flight.meaning->role == Role::call) {
      if (jump.is_direct) check_alignment(ir_, *jump.likely_target, "calls");
      check_alignment(ir_, next, "returns to");
      return leave(pipeline, jump.target);
    }
    if (jump.is_direct && !ir_.program.routines.contains(*jump.likely_target))
      return jump_to(*jump.likely_target, pipeline.flights);
    jump_through(pipeline, jump.target, jump.likely_target,
                 jump.is_direct || aie::encoding::Outline(flight.instruction).matches("ret"));
  };
  meter_.settle();
  if (jump.condition == nullptr) return take();
  fork(jump.condition, take, [&] {
    ir_.survey.loop_ends.contains(ir_.address) ? end_loop(pipeline, next)
                                               : go_on_to(next, pipeline.flights);
  });
}

void FunctionLifter::halt(const Pipeline& pipeline) {
  meter_.settle();
  leave(pipeline, ir_.getInt32(return_to_host));
}

// The count is of trips, so the last one leaves it at 0.
void FunctionLifter::end_loop(const Pipeline& pipeline, std::uint32_t next) {
  meter_.settle();
  const std::uint32_t last = ir_.address;
  check_loop_end(ir_, next);
  Value* count = ir_.read("lc");
  Value* is_its_end = ir_.CreateICmpEQ(ir_.read("le"), ir_.getInt32(last));
  ir_.when(ir_.CreateAnd(is_its_end, ir_.CreateIsNull(count)), [&] {
    ir_.raise(trap::assumed_semantics, "a loop whose count is 0 is taken to run once");
  });
  Value* is_active = ir_.CreateAnd(is_its_end, ir_.CreateIsNotNull(count));
  Value* left = ir_.CreateSub(count, ir_.CreateZExt(is_active, ir_.getInt32Ty()));
  ir_.write("lc", left);
  const auto likely = ir_.survey.likely_value(ir_.registers.named("ls"), last);
  fork(
      ir_.CreateAnd(is_active, ir_.CreateIsNotNull(left)),
      [&] { jump_through(pipeline, ir_.read("ls"), likely, false); },
      [&] { go_on_to(next, pipeline.flights); });
}

void FunctionLifter::fork(Value* condition, llvm::function_ref<void()> if_true,
                          llvm::function_ref<void()> if_false) {
  const std::uint32_t address = ir_.address;
  const std::array starts{ir_.new_block(), ir_.new_block()};
  ir_.CreateCondBr(condition, starts[0], starts[1]);
  for (const auto& [start, arm] : llvm::zip(starts, std::array{if_true, if_false})) {
    ir_.SetInsertPoint(start);
    ir_.address = address;
    arm();
  }
}

// Within a function, what is in flight must go on to the target. With no likely one, each label
// is tried.
void FunctionLifter::jump_through(const Pipeline& pipeline, Value* target,
                                  std::optional<std::uint32_t> likely, bool leaves) {
  std::set<std::uint32_t> labels, targets;
  if (!leaves && !pipeline.flights.empty()) labels = ir_.survey.labels_near(ir_.address);
  if (!likely) std::swap(labels, targets);
  if (likely && !ir_.program.code_at(*likely).empty()) targets.insert(*likely);
  const std::uint32_t address = ir_.address;
  llvm::SwitchInst* choice = ir_.CreateSwitch(target, ir_.new_block());
  for (const std::uint32_t each : targets) {
    ir_.SetInsertPoint(ir_.new_block());
    choice->addCase(ir_.getInt32(each), ir_.GetInsertBlock());
    ir_.address = address;
    jump_to(each, pipeline.flights);
  }
  ir_.SetInsertPoint(choice->getDefaultDest());
  ir_.address = address;
  if (!labels.empty()) {
    Value* is_near = ir_.CreateICmpULE(ir_.CreateSub(target, ir_.getInt32(*labels.begin())),
                                       ir_.getInt32(*labels.rbegin() - *labels.begin()));
    ir_.when(is_near, [&] {
      ir_.raise(trap::assumed_semantics,
                "this goes to an unforeseen place, and results in flight are taken to land first");
    });
  }
  leave(pipeline, target);
}

void FunctionLifter::jump_to(std::uint32_t address, const std::vector<Flight>& flights) {
  check_alignment(ir_, address, "jumps to");
  if (address <= ir_.program.skip(ir_.address, aie::encoding::delay_slots))
    meter_.watch_the_horizon();
  go_on_to(address, flights);
}

void FunctionLifter::go_on_to(std::uint32_t address, std::vector<Flight> flights) {
  meter_.settle();
  std::vector<std::uint32_t> key{address};
  for (const Flight& flight : flights) {
    std::uint32_t modes = 0;
    for (const auto& [which, value] : flight.old_modes) modes |= 1U << which;
    key.insert(key.end(),
               {flight.address, index(flight.instruction.form->slot), flight.stage, modes});
  }
  auto found = blocks_.find(key);
  if (found == blocks_.end()) {
    found = blocks_.emplace(key, Block{address, ir_.new_block(), flights}).first;
    Block& block = found->second;
    for (Flight& flight : block.flights) {
      flight.for_each_value([&](Value*& value) {
        value = llvm::PHINode::Create(value->getType(), 2, "", block.start);
      });
    }
    pending_.push_back(&block);
  }
  auto phi = found->second.start->phis().begin();
  for (Flight& flight : flights)
    flight.for_each_value(
        [&](Value*& value) { (phi++)->addIncoming(value, ir_.GetInsertBlock()); });
  ir_.CreateBr(found->second.start);
}

// The calling convention leaves nothing in flight that the other side could tell from landed.
void FunctionLifter::leave(Pipeline pipeline, Value* target) {
  pipeline.drain();
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(target);
  if (known != nullptr && ir_.program.routines.contains(known->getZExtValue())) {
    call_routine(ir_, meter_, ir_.program.routines.at(known->getZExtValue()));
    target = ir_.read("lr");
  }
  const std::uint64_t site = ir_.add_site().number;
  ir_.CreateRet(ir_.CreateOr(ir_.to_word(target), site << 32));
}

}  // namespace tilesim::binary
