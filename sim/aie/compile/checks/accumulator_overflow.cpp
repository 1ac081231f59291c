#include "sim/aie/compile/checks/accumulator_overflow.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include "isa/aie/include/tilesim/multiply_modes.h"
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

constexpr unsigned signs = control::a_signed | control::b_signed;

Value* word_of(const CallInst& call) { return call.getArgOperand(call.arg_size() - 1); }

/// The bits of a multiply's control word that are the same on every run.
llvm::KnownBits control_word(const CallInst& call) {
  return llvm::computeKnownBits(word_of(call), call.getDataLayout());
}

bool shifts_its_accumulator(const Value* value) {
  return is_call(*value, Trait::integer_sum) &&
         (control_word(*llvm::cast<CallInst>(value)).One.getZExtValue() & control::shift_first) !=
             0;
}

const MultiplyMode& mode_of(const CallInst& multiply) {
  return multiply_modes[(control_word(multiply).One.getZExtValue() >> control::mode_shift) %
                        multiply_mode_count];
}

/// The library's other sums, as in to_fixed, work on the bits of floats and are meant to wrap.
bool is_a_users_sum(const CallInst& sum) {
  const std::string caller = called_by_user(sum);
  return llvm::any_of(std::array{"add", "sub", "negadd", "operator"},
                      [&](const char* stem) { return caller.starts_with(stem); });
}

/// An accumulator has no sign. It counts as unsigned if all that is known to go into it is.
bool adds_unsigned_lanes(const CallInst& sum) {
  constexpr std::size_t most_terms = 64;  // A long unrolled sum must not take quadratic time.
  bool has_unsigned = false;
  llvm::SmallSetVector<const Value*, 16> terms;
  terms.insert(&sum);
  for (std::size_t done = 0; done < std::min(terms.size(), most_terms); ++done) {
    const auto* term = llvm::dyn_cast<llvm::Instruction>(terms[done]);
    if (term == nullptr) continue;
    if (llvm::any_of(std::array{Opcode::mul, Opcode::mac, Opcode::addmac, Opcode::ups},
                     [&](Opcode it) { return is_call(*term, it); })) {
      const llvm::KnownBits word = control_word(llvm::cast<CallInst>(*term));
      if ((word.Zero.getZExtValue() & signs) != signs) return false;
      has_unsigned = true;
    } else if (is_call(*term, Opcode::add_acc) || marker_of(*term) ||
               llvm::isa<llvm::PHINode, llvm::BitCastInst, llvm::ShuffleVectorInst>(term)) {
      terms.insert(term->value_op_begin(), term->value_op_end());
    }
  }
  return has_unsigned;
}

bool is_sparse(const CallInst& sum) {
  return is_call(sum, Opcode::mac_sparse) || is_call(sum, Opcode::addmac_sparse);
}

Value* accumulator_of(const CallInst& sum) {
  return sum.getArgOperand(is_call(sum, Opcode::add_acc) ? 0 : is_sparse(sum) ? 3 : 2);
}

bool must_not_wrap(const Value& value) {
  if (!is_call(value, Trait::integer_sum)) return false;
  const auto& sum = llvm::cast<CallInst>(value);
  if (!sum.getType()->isVectorTy() || !sum.getType()->isIntOrIntVectorTy(32) ||
      accumulator_of(sum)->getType() != sum.getType() ||
      !word_of(sum)->getType()->isIntegerTy(32)) {
    return false;
  }
  // Factors of 32 bits go 16 bits at a time, and those steps are meant to wrap.
  if (shifts_its_accumulator(&sum) || llvm::any_of(sum.args(), shifts_its_accumulator) ||
      llvm::any_of(sum.users(), shifts_its_accumulator)) {
    return false;
  }
  if (is_call(sum, Opcode::add_acc)) return is_a_users_sum(sum);
  return is_sparse(sum) || mode_of(sum).accumulator_bits == 32;
}

bool is_mac_of_bytes(const Value& value) {
  return is_call(value, Opcode::mac) && must_not_wrap(value) &&
         mode_of(llvm::cast<CallInst>(value)).a_bits == 8;
}

/// Counts how many more macs of bytes an accumulator can surely take. Testing each of them for a
/// wrap would cost more than running it.
class Headroom {
 public:
  Headroom(llvm::Function& function, bool is_signed) : function_(function), is_signed_(is_signed) {}

  Value* of(Value& sum) {
    if (Value* known = counts_.lookup(&sum)) return known;
    llvm::IRBuilder<> builder(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&sum)) {
      builder.SetInsertPoint(phi);
      llvm::PHINode* count = builder.CreatePHI(builder.getInt32Ty(), 2);
      counts_[&sum] = count;
      for (llvm::Use& use : phi->incoming_values())
        count->addIncoming(of(*use), phi->getIncomingBlock(use));
      return count;
    }
    Value* before = is_mac_of_bytes(sum) ? of(*accumulator_of(llvm::cast<CallInst>(sum))) : nullptr;
    if (auto* maker = llvm::dyn_cast<llvm::Instruction>(&sum))
      builder.SetInsertPoint(maker->getNextNode());
    if (before != nullptr) return counts_[&sum] = builder.CreateSub(before, builder.getInt32(1));

    const Lanes lanes(builder, &sum);
    const Lanes moved = is_signed_ ? lanes + margin : (lanes + margin) | lanes;
    return counts_[&sum] =
               builder.CreateSelect(moved.signed_less(0).any().value(), builder.getInt32(0),
                                    builder.getInt32(margin / largest_step));
  }

 private:
  static constexpr unsigned margin = 1 << 30;
  static constexpr unsigned largest_step = 16 << 16;  // No mode has over 16 terms.

  llvm::Function& function_;
  bool is_signed_;
  llvm::DenseMap<Value*, Value*> counts_;
};

/// Whether one test can do for `sum` and the mac of bytes before it, which nothing else reads.
bool extends_a_run(const Value& sum) {
  if (!is_mac_of_bytes(sum)) return false;
  const auto& call = llvm::cast<CallInst>(sum);
  const auto* before = llvm::dyn_cast<CallInst>(accumulator_of(call));
  constexpr unsigned restarts = control::zero_first | control::negate_first;
  return before != nullptr && before->hasOneUse() && before->getParent() == call.getParent() &&
         is_mac_of_bytes(*before) && word_of(*before) == word_of(call) &&
         (control_word(call).Zero.getZExtValue() & restarts) == restarts;
}

/// A test between two multiplies would keep the host from sharing their work, so it waits.
llvm::Instruction* first_reader_of(CallInst& sum) {
  llvm::Instruction* first = sum.getParent()->getTerminator();
  for (llvm::User* user : sum.users()) {
    auto* reader = llvm::cast<llvm::Instruction>(user);
    if (reader->getParent() == sum.getParent() && sum.comesBefore(reader) &&
        reader->comesBefore(first))
      first = reader;
  }
  return first;
}

/// `start` and `call` are the two ends of a run. `headroom` is null where it must always be tested.
void mark_overflow(CallInst& call, const CallInst& start, Value* headroom) {
  llvm::IRBuilder<> builder(first_reader_of(call));
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  const Lanes sum(builder, &call), given(builder, accumulator_of(start));
  const auto flag = [&](unsigned bits) { return (Lanes(builder, word_of(call)) & bits) > 0; };
  const Lanes before = flag(control::zero_first)
                           .choose(sum.like(0), flag(control::negate_first).choose(-given, given));
  const Lanes is_signed = is_call(call, Opcode::add_acc)
                              ? Lanes(builder, builder.getInt1(!adds_unsigned_lanes(call)))
                              : flag(signs);
  const Lanes turned_over = ((sum ^ before) & (sum ^ (sum - before))).signed_less(0);
  // A sum of unsigned products has all 32 bits. One that subtracts may be meant either way.
  const Lanes carried = (sum < before) & ~flag(control::negate_product | control::negate_first |
                                               control::negate_second);
  Lanes harm = is_signed.choose(turned_over, carried).resized(32, true);
  if (headroom != nullptr)
    harm = Lanes(builder, headroom).signed_less(1).choose(harm, harm.like(0));
  // What the builder has folded is a constant false.
  if (auto* test = llvm::dyn_cast<llvm::Instruction>(harm.value())) {
    mark_surprise(call, *test,
                  {trap::wrapped_integer.id, Severity::warning,
                   "scale the terms down, or unpack a factor to 32 bits and accumulate in acc64"},
                  "the sum outgrew the 32 bits of its accumulator, and wrapped");
  }
}

}  // namespace

void mark_accumulator_overflows(llvm::Function& function) {
  Headroom of_signed(function, true), of_either(function, false);
  std::vector<std::tuple<CallInst*, const CallInst*, Value*>> runs;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!must_not_wrap(instruction)) continue;
    auto& sum = llvm::cast<CallInst>(instruction);
    const auto goes_on = [&](const llvm::User* user) {
      return extends_a_run(*user) && accumulator_of(llvm::cast<CallInst>(*user)) == &sum;
    };
    if (llvm::any_of(sum.users(), goes_on)) continue;
    const CallInst* start = &sum;
    while (extends_a_run(*start)) start = llvm::cast<CallInst>(accumulator_of(*start));
    Headroom& headroom =
        (control_word(sum).One.getZExtValue() & signs) != 0 ? of_signed : of_either;
    runs.emplace_back(&sum, start, is_mac_of_bytes(sum) ? headroom.of(sum) : nullptr);
  }
  for (const auto& [sum, start, headroom] : runs) mark_overflow(*sum, *start, headroom);
}

}  // namespace tilesim::compile
