#include "sim/aie/compile/checks/integer_checks.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include "isa/aie/include/tilesim/multiply_modes.h"
#include "sim/aie/compile/checks/surprises.hpp"
#include "sim/aie/compile/ir/lanes.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/guest_headers.hpp"
#include "sim/aie/traps.hpp"

namespace tilesim::compile {
namespace {

using aie::Opcode;
using aie::Trait;
using llvm::CallInst;
using llvm::Value;

/// Whether it is such an operation, with all its operands.
bool is(const Value& value, Trait trait) {
  return has_trait(value, trait) &&
         llvm::cast<CallInst>(value).arg_size() == operation_of(value)->semantics.operand_count;
}
bool is(const Value& value, Opcode opcode) {
  return is(value, Trait::plain) && operation_of(value)->opcode == opcode;
}

/// The header function that the user called, without its template arguments.
llvm::StringRef called_by_user(const llvm::Instruction& instruction) {
  llvm::StringRef name;
  for (const llvm::DILocation* frame = instruction.getDebugLoc();
       frame != nullptr && is_guest_header(frame->getFilename()); frame = frame->getInlinedAt()) {
    name = frame->getScope()->getSubprogram()->getName();
  }
  return name.split('<').first;
}

/// An operation with that opcode which `lanes` reach with no change of scale, or null.
const CallInst* reader_of(const CallInst& lanes, Opcode opcode) {
  using llvm::Instruction;
  llvm::SmallSetVector<const Value*, 16> reached;
  reached.insert(&lanes);
  for (std::size_t done = 0; done < reached.size(); ++done) {
    for (const llvm::User* user : reached[done]->users()) {
      if (is(*user, opcode)) return llvm::cast<CallInst>(user);
      if (is(*user, Trait::keeps_scale) ||
          llvm::is_contained<unsigned>({Instruction::Add, Instruction::And, Instruction::BitCast,
                                        Instruction::ShuffleVector, Instruction::PHI},
                                       llvm::cast<Instruction>(user)->getOpcode())) {
        reached.insert(user);
      }
    }
  }
  return nullptr;
}

/// The bits of a multiply's control word that are the same on every run.
llvm::KnownBits control_word(const CallInst& call) {
  return llvm::computeKnownBits(call.getArgOperand(call.arg_size() - 1), call.getDataLayout());
}

bool shifts_its_accumulator(const Value* value) {
  return is(*value, Trait::integer_sum) &&
         (control_word(*llvm::cast<CallInst>(value)).One.getZExtValue() & control::shift_first) !=
             0;
}

/// A mask has left just the bits that will fit, as when an exponent is put into a float.
bool places_a_bit_field(const CallInst& narrowing) {
  const auto* widening = llvm::dyn_cast<CallInst>(narrowing.getArgOperand(0));
  if (widening == nullptr || !is(*widening, Opcode::ups)) return false;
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
    const llvm::StringRef caller = called_by_user(call_);
    const bool is_srs = is(call_, Opcode::srs);
    if (is(call_, Opcode::pack4)) {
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

  /// Factors of 8 bits would need over 100,000 terms to fill an acc32, so they go unchecked.
  void accumulation() {
    const llvm::KnownBits word = control_word(call_);
    const MultiplyMode& mode =
        multiply_modes[(word.One.getZExtValue() >> control::mode_shift) % multiply_mode_count];
    if (mode.accumulator_bits != 32 || mode.a_bits < 16 || result().bits() != 32 ||
        call_.getArgOperand(2)->getType() != call_.getType()) {
      return;
    }
    // Factors of 32 bits go 16 bits at a time, and those steps are meant to wrap.
    if (shifts_its_accumulator(&call_) || llvm::any_of(call_.args(), shifts_its_accumulator) ||
        llvm::any_of(call_.users(), shifts_its_accumulator)) {
      return;
    }
    const auto flag = [&](unsigned bits) { return (operand(3) & bits) > 0; };
    const Lanes sum = result(), given = operand(2);
    const Lanes before =
        flag(control::zero_first)
            .choose(sum.like(0), flag(control::negate_first).choose(-given, given));
    const Lanes is_signed = flag(control::a_signed | control::b_signed);
    const Lanes turned_over = ((sum ^ before) & (sum ^ (sum - before))).signed_less(0);
    // A sum of unsigned products has all 32 bits. One that subtracts may be meant either way.
    const Lanes carried = (sum < before) & ~flag(control::negate_product | control::negate_first);
    mark(is_signed.choose(turned_over, carried), trap::wrapped_integer,
         "the sum outgrew the 32 bits of its accumulator, and wrapped",
         "scale the factors down, or unpack one to 32 bits and accumulate in acc64");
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
    if (!is(instruction, Trait::saturates) && !is(instruction, Opcode::mac)) continue;
    auto& call = llvm::cast<CallInst>(instruction);
    const auto is_integer = [](const Value* value) {
      return value->getType()->isIntOrIntVectorTy();
    };
    if (call.getType()->isVectorTy() && is_integer(&call) && llvm::all_of(call.args(), is_integer))
      calls.push_back(&call);
  }
  for (CallInst* call : calls) {
    if (is(*call, Opcode::mac)) {
      Checker(*call).accumulation();
    } else {
      Checker(*call).narrowing();
    }
  }
}

bool counts_clamps(const CallInst& narrowing) {
  if (!is(narrowing, Trait::saturates)) return false;
  // to_fixed makes 32 bits from halves, and keeps the positive one of two by clamping the other.
  const auto* is_signed = llvm::dyn_cast<llvm::ConstantInt>(*std::prev(narrowing.arg_end()));
  return !called_by_user(narrowing).starts_with("to_fixed") || is_signed == nullptr ||
         !is_signed->isZero() || reader_of(narrowing, Opcode::ups) == nullptr;
}

}  // namespace tilesim::compile
