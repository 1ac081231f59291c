#include "sim/aie/compile/checks/integer_checks.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include "sim/aie/compile/checks/surprises.hpp"
#include "sim/aie/compile/ir/lanes.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/places.hpp"
#include "sim/aie/traps.hpp"

namespace tilesim::compile {
namespace {

using aie::Opcode;
using aie::Trait;
using llvm::CallInst;
using llvm::Value;

/// An operation with that opcode which `lanes` reach with no change of scale, or null.
const CallInst* reader_of(const CallInst& lanes, Opcode opcode) {
  using llvm::Instruction;
  llvm::SmallSetVector<const Value*, 16> reached;
  reached.insert(&lanes);
  for (std::size_t done = 0; done < reached.size(); ++done) {
    for (const llvm::User* user : reached[done]->users()) {
      if (is_call(*user, opcode)) return llvm::cast<CallInst>(user);
      if (is_call(*user, Trait::keeps_scale) ||
          llvm::is_contained<unsigned>({Instruction::Add, Instruction::And, Instruction::BitCast,
                                        Instruction::ShuffleVector, Instruction::PHI},
                                       llvm::cast<Instruction>(user)->getOpcode())) {
        reached.insert(user);
      }
    }
  }
  return nullptr;
}

/// A mask has left just the bits that will fit, as when an exponent is put into a float.
bool places_a_bit_field(const CallInst& narrowing) {
  const auto* widening = llvm::dyn_cast<CallInst>(narrowing.getArgOperand(0));
  if (widening == nullptr || !is_call(*widening, Opcode::ups)) return false;
  const auto* shift = llvm::dyn_cast<llvm::ConstantInt>(widening->getArgOperand(1));
  return shift != nullptr &&
         llvm::computeKnownBits(widening->getArgOperand(0), narrowing.getDataLayout())
                 .countMinLeadingZeros() >= shift->getZExtValue();
}

// Emits the checks of one operation, right after it.
class Checker {
 public:
  explicit Checker(CallInst& call) : call_(call), builder_(call.getNextNode()) {
    builder_.SetCurrentDebugLocation(call.getDebugLoc());
  }

  void narrowing() {
    const auto* from = llvm::dyn_cast<llvm::FixedVectorType>(call_.getArgOperand(0)->getType());
    if (from == nullptr || !from->isIntOrIntVectorTy()) return;
    const std::string caller = called_by_user(call_);
    const bool is_srs = is_call(call_, Opcode::srs);
    if (is_call(call_, Opcode::pack4)) {
      if (caller.starts_with("pack")) wrapped(caller, nibbles_overflow());
      return;
    }
    if (from->getNumElements() != result().count()) return;
    if (const CallInst* gather = is_srs ? reader_of(call_, Opcode::gather) : nullptr) {
      if (const auto* entry_bytes = llvm::dyn_cast<llvm::ConstantInt>(gather->getArgOperand(2)))
        index(entry_bytes->getZExtValue());
    } else if (caller.starts_with("pack") || caller.starts_with("saturating_")) {
      wrapped(caller, lanes_overflow());
    } else if (caller == "upshift" && !places_a_bit_field(call_)) {
      wrapped(caller, lanes_overflow() & is_signed());  // Unsigned lanes drop bits, as in C.
    }
  }

 private:
  Lanes operand(unsigned index) { return {builder_, call_.getArgOperand(index)}; }
  Lanes result() { return {builder_, &call_}; }
  Lanes is_signed() { return operand(call_.arg_size() - 1) > 0; }

  Lanes lanes_overflow() {
    return ~result().widened(operand(0).bits(), is_signed()).equals(operand(0));
  }

  Lanes nibbles_overflow() {
    const Lanes bytes = operand(0).as_lanes_of(8);
    const Lanes excess = is_signed().choose(bytes + 8, bytes) & 0xF0;
    return excess.as_lanes_of(2 * result().bits()) > 0;
  }

  void wrapped(llvm::StringRef caller, const Lanes& overflows) {
    const Lanes mode(builder_,
                     emit_operation(builder_, Opcode::get_saturation, builder_.getInt32Ty(), {}));
    mark(
        overflows & mode.equals(0), trap::wrapped_integer,
        fmt::format("a lane did not fit, and {} wrapped it, since saturation is off", caller.str()),
        "turn it on around the call: const aie::scoped_mode on(aie::saturation_mode::saturate)");
  }

  /// An offset counts in doubled entries, and a gather drops the bits below that.
  void index(unsigned entry_bytes) {
    const Lanes sums = operand(0), shift = operand(1);
    const Lanes floor = sums.signed_shift_right(shift & (sums.bits() - 1)).resized(result().bits());
    const Lanes starts_entry = (result() & (2 * entry_bytes - 1)).equals(0);
    mark(result().equals(floor + 1) & starts_entry & shift.like(0).signed_less(shift),
         trap::rounded_index, "the rounding mode moved a lookup to the next entry of its table",
         trap::rounded_index.advice);
  }

  void mark(const Lanes& harm, Trap trap, std::string_view message, std::string_view advice) {
    trap.advice = advice;
    // What the builder has folded is a constant false.
    if (auto* test = llvm::dyn_cast<llvm::Instruction>(harm.value()))
      mark_surprise(call_, *test, trap, message);
  }

  CallInst& call_;
  llvm::IRBuilder<> builder_;
};

}  // namespace

void mark_integer_surprises(llvm::Function& function) {
  std::vector<CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!is_call(instruction, Trait::saturates)) continue;
    auto& call = llvm::cast<CallInst>(instruction);
    const auto is_integer = [](const Value* value) {
      return value->getType()->isIntOrIntVectorTy();
    };
    if (call.getType()->isVectorTy() && is_integer(&call) && llvm::all_of(call.args(), is_integer))
      calls.push_back(&call);
  }
  for (CallInst* call : calls) Checker(*call).narrowing();
}

bool counts_clamps(const CallInst& narrowing) {
  if (!is_call(narrowing, Trait::saturates)) return false;
  // to_fixed makes 32 bits from halves, and keeps the positive one of two by clamping the other.
  const auto* is_signed = llvm::dyn_cast<llvm::ConstantInt>(*std::prev(narrowing.arg_end()));
  return !called_by_user(narrowing).starts_with("to_fixed") || is_signed == nullptr ||
         !is_signed->isZero() || reader_of(narrowing, Opcode::ups) == nullptr;
}

}  // namespace tilesim::compile
