// Instruction selection for address arithmetic.
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/select.hpp"

namespace tilesim::schedule {
namespace {

using Pieces = BlockBuilder::Pieces;

bool accesses_through(const llvm::User* user, const llvm::Value& pointer) {
  return llvm::getLoadStorePointerOperand(user) == &pointer ||
         compile::operation_of(*user) != nullptr;
}

bool varies_in(const llvm::Value& index, const llvm::Loop* loop) {
  // The steps of 2-D and 3-D addressing come from the address unit itself.
  return compile::operation_of(index) == nullptr &&
         (loop == nullptr || !loop->isLoopInvariant(&index));
}

Pieces index_register(const llvm::Instruction& address, const llvm::Value& index,
                      const llvm::APInt& scale, const BlockSetting& setting, BlockBuilder& out) {
  if (!varies_in(index, setting.loop)) return out.pieces_of(index);
  Pieces& result = out.index_registers[{&index, scale.getSExtValue()}];
  if (!result.empty()) return result;
  result = out.pieces_of(index);
  const auto then = [&](const char* name, aie::Issue issue, Kind kind = {}) {
    result =
        out.emit({name, &address, issue, kind, out.read(result, {}, address)}, File::scalar, 4);
  };
  if (!scale.isOne())
    then("scale index", scale.isPowerOf2() ? issue::scalar : issue::scalar_multiply);
  then("move index", issue::scalar_move, Kind::index_move);
  return result;
}

// Whether each use of this address is an access that drops its low five bits.
bool reaches_whole_granules(const llvm::Value& address) {
  return llvm::all_of(address.users(), [&](const llvm::User* user) {
    if (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
      return reaches_whole_granules(*step);
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) return load->getAlign() >= 32;
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      return store->getPointerOperand() == &address && store->getAlign() >= 32;
    const aie::Operation* row = compile::operation_of(*user);
    return row != nullptr && row->has(aie::Trait::whole_granule) &&
           row->effect == aie::Effect::loads;
  });
}

}  // namespace

bool only_shows_rounding(const llvm::IntrinsicInst& call) {
  if (call.getIntrinsicID() != llvm::Intrinsic::ptrmask) return false;
  const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
  return mask != nullptr && mask->getSExtValue() == -32 && reaches_whole_granules(call);
}

// An access adds an offset or an index register to its pointer, or steps it afterwards. Peano
// does not strength-reduce, so an index that changes is scaled and moved there every time.
Pieces select_address(const llvm::GetElementPtrInst& address, const BlockSetting& setting,
                      BlockBuilder& out) {
  llvm::MapVector<llvm::Value*, llvm::APInt> scaled;
  llvm::APInt offset(32, 0);
  address.collectOffset(address.getDataLayout(), 32, scaled, offset);
  Pieces parts = out.pieces_of(*address.getPointerOperand());
  for (const auto& [index, scale] : scaled)
    parts.append(index_register(address, *index, scale, setting, out));

  const auto is_accessed = [&](const llvm::Value& pointer) {
    return llvm::any_of(pointer.users(), [&](const llvm::User* user) {
      return accesses_through(user, pointer) &&
             llvm::cast<llvm::Instruction>(user)->getParent() == address.getParent();
    });
  };
  const bool is_addressing_mode =
      scaled.size() <= 1 && (scaled.empty() || offset.isZero()) &&
      llvm::all_of(address.users(), [&](const llvm::User* user) {
        return accesses_through(user, address) ||
               (scaled.empty() && llvm::isa<llvm::GetElementPtrInst>(user));
      });
  const llvm::Value& base = *address.getPointerOperand();
  // A cursor that steps before its access is made to start one step on, and to step after it.
  const auto* cursor = llvm::dyn_cast<llvm::PHINode>(&base);
  const bool steps_first = cursor != nullptr && is_accessed(address) &&
                           llvm::is_contained(cursor->incoming_values(), &address);
  const bool is_step =
      scaled.size() <= 1 &&
      (steps_first || is_accessed(base) || is_accessed(*base.stripInBoundsConstantOffsets())) &&
      (scaled.empty() || !varies_in(*scaled.front().first, setting.loop));
  if (is_addressing_mode || is_step) return parts;
  // The add overwrites its pointer, so one that the loop needs again is copied first.
  if (setting.loop != nullptr && setting.loop->isLoopInvariant(&base)) {
    parts.append(out.emit({"move", &address, issue::scalar_move}, File::scalar, 4));
  }
  return out.emit({"padd", &address, issue::pointer_add, {}, out.read(parts, {}, address)},
                  File::scalar, 4);
}

}  // namespace tilesim::schedule
