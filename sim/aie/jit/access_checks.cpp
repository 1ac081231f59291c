#include "sim/aie/jit/access_checks.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include <bit>

namespace tilesim::jit {
namespace {

using llvm::Instruction;
using llvm::Value;

// A window costs about as much as this many whole tests save.
constexpr unsigned least_sharers = 3;

// The pointer that each one was stepped from. A wrong guess is safe, but must dominate it.
class Roots {
 public:
  explicit Roots(llvm::Function& function) {
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&function);
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (llvm::BasicBlock* block : order) {
        for (Instruction& instruction : *block) {
          if (!instruction.getType()->isIntegerTy(64)) continue;
          Value* root = derive(instruction);
          has_changed |= std::exchange(roots_[&instruction], root) != root;
        }
      }
    }
  }

  /// Null for what has not been reached.
  Value* of(Value* pointer) const {
    return llvm::isa<Instruction>(pointer) ? roots_.lookup(pointer) : pointer;
  }

 private:
  Value* derive(Instruction& instruction) const {
    if (instruction.getOpcode() == Instruction::Add || instruction.getOpcode() == Instruction::And)
      return of(instruction.getOperand(0));
    if (!llvm::isa<llvm::PHINode>(instruction) || of(&instruction) == &instruction)
      return &instruction;
    Value* common = nullptr;
    for (Value* incoming : instruction.operand_values()) {
      Value* root = of(incoming);
      if (root != nullptr && common != nullptr && root != common) return &instruction;
      if (root != nullptr) common = root;
    }
    return common;
  }

  llvm::DenseMap<const Value*, Value*> roots_;
};

Lanes strays(const Site& site, const Lanes& pointer) {
  const unsigned telling = (aie::Pointer::address_mask & -data_memory.size) | (site.granule - 1);
  const Lanes into_object = (pointer - (pointer >> object_offset_shift)) & (data_memory.size - 1);
  const Lanes misses = (((pointer ^ data_memory.begin) & telling) > 0) |
                       (into_object + site.bytes > pointer >> object_size_shift);
  if (site.bytes <= site.granule) return misses;
  return misses | ((pointer & (data_memory.size - 1)) + site.bytes > data_memory.size);
}

Lanes meets_a_guard(const Lanes& pointer, HostBuilder& builder) {
  const Lanes cell = (pointer & (data_memory.size - 1)) >> GuestMemory::guard_shift;
  Value* guard = builder.CreateLoad(builder.getInt8Ty(),
                                    builder.byte_in(offsetof(GuestState, guards), cell.value()));
  return Lanes(builder, guard) > 0;
}

// Whether no guard can be added once the function is past its first block. A lock adds guards, and
// so does a function's entry, where it has restrict pointers.
bool keeps_guards(const llvm::Function& function, const Image& image) {
  return llvm::none_of(llvm::instructions(function), [&](const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || call->isIndirectCall()) return false;
    if (!HostBuilder::is_placeholder(*call))
      return !call->getCalledOperand()->getName().starts_with("llvm.");
    const aie::Operation* row = HostBuilder::site_of(*call, image).row;
    return row != nullptr && row->has(aie::Trait::needs_array);
  });
}

}  // namespace

AccessChecks::AccessChecks(llvm::Function& function, const Image& image)
    : function_(function), image_(image), keeps_guards_(keeps_guards(function, image)) {}

void AccessChecks::share_among(llvm::ArrayRef<llvm::CallInst*> placeholders) {
  windows_.clear();
  if (placeholders.empty()) return;
  const Roots roots(function_);
  const llvm::LoopInfo loops{llvm::DominatorTree(function_)};
  llvm::MapVector<std::tuple<Value*, unsigned, unsigned>, std::vector<llvm::CallInst*>> groups;
  for (llvm::CallInst* call : placeholders) {
    const Site& site = HostBuilder::site_of(*call, image_);
    Value* root = site.row == nullptr && !call->getParent()->isEntryBlock()
                      ? roots.of(call->getArgOperand(0))
                      : nullptr;
    if (root != nullptr) groups[{root, site.bytes, site.granule}].push_back(call);
  }
  for (const auto& [key, accesses] : groups) {
    Value& root = *std::get<0>(key);
    const auto outlasts_a_loop = [&](const llvm::CallInst* access) {
      const llvm::Loop* loop = loops.getLoopFor(access->getParent());
      return loop != nullptr && loop->isLoopInvariant(&root);
    };
    if (accesses.size() < least_sharers && llvm::none_of(accesses, outlasts_a_loop)) continue;
    const auto* made = llvm::dyn_cast<Instruction>(&root);
    const bool is_made_once = made == nullptr || loops.getLoopFor(made->getParent()) == nullptr;
    const Window window = window_of(root, HostBuilder::site_of(*accesses.front(), image_),
                                    keeps_guards_ && is_made_once);
    for (const llvm::CallInst* access : accesses) windows_[access] = window;
  }
}

const AccessChecks::Window* AccessChecks::window_for(const llvm::CallInst& access) const {
  const auto found = windows_.find(&access);
  return found == windows_.end() ? nullptr : &found->second;
}

AccessChecks::Window AccessChecks::window_of(Value& root, const Site& site, bool covers_guards) {
  GuardScan scan = covers_guards ? scans_.lookup(&root) : GuardScan();
  auto* made =
      scan.is_unguarded != nullptr ? scan.is_unguarded : llvm::dyn_cast<Instruction>(&root);
  const bool is_early = made == nullptr || made->getParent()->isEntryBlock();
  HostBuilder builder(is_early ? *function_.getEntryBlock().getTerminator()
                               : **made->getInsertionPointAfterDef());
  if (scan.pointer == nullptr) scan.pointer = builder.settled(&root);
  const Lanes pointer(builder, scan.pointer);
  const Lanes object = pointer >> object_offset_shift, offset = object & (data_memory.size - 1);
  const Lanes end = (offset + (pointer >> object_size_shift)).min(data_memory.size);
  const Lanes first = (offset + (site.granule - 1)) & -std::uint64_t{site.granule};
  Lanes room = (end + site.granule - first - site.bytes).max(0, true);
  if (covers_guards && scan.is_unguarded == nullptr) {
    scan.is_unguarded = llvm::cast<Instruction>(
        builder.call<&Machine::is_unguarded>(site, {offset.value(), end.value()}));
    scans_[&root] = scan;
  }
  if (covers_guards) room = room * Lanes(builder, scan.is_unguarded);
  return {((object << object_offset_shift) + first + (borrow_stop | data_memory.begin)).value(),
          (room >> std::countr_zero(site.granule)).value(), covers_guards};
}

Lanes is_unusual(const Site& access, const Lanes& pointer, const AccessChecks::Window* window,
                 HostBuilder& builder) {
  if (window == nullptr) {
    const Lanes is_guarded = meets_a_guard(pointer, builder);
    return strays(access, pointer) | is_guarded;
  }
  // The rotation makes a misaligned pointer seem far away.
  Value* distance = builder.CreateSub(pointer.value(), window->first);
  Value* place = builder.CreateIntrinsic(
      distance->getType(), llvm::Intrinsic::fshr,
      {distance, distance, builder.getInt64(std::countr_zero(access.granule))});
  const Lanes is_outside(builder, builder.CreateICmpUGE(place, window->count));
  return window->covers_guards ? is_outside : is_outside | meets_a_guard(pointer, builder);
}

}  // namespace tilesim::jit
