#include "sim/aie/jit/expand.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "sim/aie/jit/shortcuts/call.hpp"
#include "sim/aie/jit/shortcuts/shortcut.hpp"

namespace tilesim::jit {
namespace {

using llvm::Value;

// With more than this, a function would take longer to tune than most runs take.
constexpr std::size_t most_shortcuts = 4000;

// Emits the code for one placeholder, just before it.
class Expander {
 public:
  Expander(llvm::CallInst& placeholder, const Image& image)
      : placeholder_(placeholder),
        builder_(placeholder),
        target_(image.target),
        operands_(placeholder.args()),
        site_(
            image.sites[llvm::cast<llvm::ConstantInt>(operands_.pop_back_val())->getZExtValue()]) {}

  Value* access(Tier tier) {
    if (tier == Tier::baseline) return ask_for_access();
    // Undefined bits must be the same ones in the test as in the address.
    const Lanes pointer(builder_, builder_.CreateFreeze(operands_[0]));
    const Lanes offset = pointer & (data_memory.size - 1);
    const auto in = [&](std::size_t table, const Lanes& index) {
      return builder_.CreatePtrAdd(builder_.fixed_pointer(table), index.value());
    };

    const Lanes guards(builder_, builder_.CreateLoad(builder_.getInt8Ty(),
                                                     in(offsetof(GuestState, guards),
                                                        offset >> GuestMemory::guard_shift)));
    const unsigned telling = (aie::Pointer::address_mask & -data_memory.size) | (site_.granule - 1);
    const Lanes into_object = (pointer - (pointer >> object_offset_shift)) & (data_memory.size - 1);
    Lanes is_unusual = (((pointer ^ data_memory.begin) & telling) | guards) > 0;
    is_unusual = is_unusual | (into_object + site_.bytes > pointer >> object_size_shift);
    if (site_.bytes > site_.granule)
      is_unusual = is_unusual | (offset + site_.bytes > data_memory.size);

    const auto direct = [&] {
      if (site_.writes) {
        builder_.CreateMemSetInline(in(offsetof(GuestState, written), offset), llvm::Align(1),
                                    builder_.getInt8(1), builder_.getInt64(site_.bytes));
      }
      return in(offsetof(GuestState, memory), offset);
    };
    return either(is_unusual, [&] { return ask_for_access(); }, direct);
  }

  Value* operation(Tier tier) {
    const shortcuts::Shortcut* shortcut = shortcuts::shortcut_for(*site_.row);
    if (tier == Tier::baseline || shortcut == nullptr || site_.result.size == 0)
      return ask_for_operation();
    shortcuts::Call call(builder_, site_, target_, operands_);
    placeholder_.getFnAttr(shortcuts::needed_lanes_attribute)
        .getValueAsString()
        .getAsInteger(10, call.needed_lanes);
    const Lanes lanes = shortcut->emit(call);
    llvm::Type* type = placeholder_.getType();
    if (!call.is_covered || type->getPrimitiveSizeInBits() % lanes.bits() != 0)
      return ask_for_operation();

    Value* result = lanes.as_lanes_of(lanes.bits())
                        .part(0, type->getPrimitiveSizeInBits() / lanes.bits())
                        .as(type)
                        .value();
    const auto notify = [&] {
      builder_.call<&Machine::raise_usual_notice>(site_, builder_.getInt32(call.notice_index));
      return result;
    };
    const auto usual = [&] {
      count_clamps(call.clamped_lanes);
      return either(call.is_notable, notify, [&] { return result; });
    };
    return either(call.is_unusual(), [&] { return ask_for_operation(); }, usual);
  }

 private:
  using Arm = llvm::function_ref<Value*()>;

  void count_clamps(const Lanes& lanes) {
    if (!site_.counts_clamps) return;
    Value* counter = builder_.CreateConstGEP1_32(
        builder_.getInt64Ty(), builder_.fixed_pointer(offsetof(GuestState, clamped_lanes)),
        site_.number);
    builder_.CreateStore(
        builder_.CreateAdd(builder_.CreateLoad(builder_.getInt64Ty(), counter), lanes.value()),
        counter);
  }

  Value* ask_for_access() {
    return builder_.CreateIntToPtr(builder_.call<&Machine::locate>(site_, operands_),
                                   builder_.getPtrTy());
  }

  Value* ask_for_operation() {
    llvm::Type* type = placeholder_.getType();
    return site_.row->has(aie::Trait::needs_array)
               ? builder_.compute<&Machine::reach_array>(site_, operands_, type)
               : builder_.compute<&Machine::issue>(site_, operands_, type);
  }

  Value* either(const Lanes& is_rare, Arm rare, Arm common) {
    if (is_rare.value() == builder_.getFalse()) return common();
    llvm::Instruction* next = &*builder_.GetInsertPoint();
    std::array<llvm::Instruction*, 2> ends{};
    llvm::SplitBlockAndInsertIfThenElse(
        builder_.CreateFreeze(is_rare.value()), next, ends.data(), &ends[1],
        llvm::MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
    llvm::PHINode* result = llvm::PHINode::Create(placeholder_.getType(), 2, "", next);
    for (const auto& [end, arm] : llvm::zip(ends, std::array{rare, common})) {
      builder_.SetInsertPoint(end);
      Value* value = arm();
      result->addIncoming(value, end->getParent());
    }
    builder_.SetInsertPoint(next);
    return result;
  }

  llvm::CallInst& placeholder_;
  HostBuilder builder_;
  aie::Architecture target_;
  llvm::SmallVector<Value*> operands_;
  const Site& site_;
};

}  // namespace

void expand(llvm::Module& module, const Image& image, Tier tier) {
  const Value* access = module.getFunction(HostBuilder::access_placeholder);
  const Value* operation = module.getFunction(HostBuilder::operation_placeholder);
  for (llvm::Function& function : module) {
    std::vector<llvm::CallInst*> placeholders;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && llvm::is_contained({access, operation}, call->getCalledOperand()))
        placeholders.push_back(call);
    }
    const Tier own = placeholders.size() > most_shortcuts ? Tier::baseline : tier;
    // Backwards, so that splitting a block moves few instructions.
    for (llvm::CallInst* call : llvm::reverse(placeholders)) {
      Expander expander(*call, image);
      Value* value =
          call->getCalledOperand() == access ? expander.access(own) : expander.operation(own);
      if (value != nullptr) call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }
}

}  // namespace tilesim::jit
