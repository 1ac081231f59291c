#include "sim/aie/jit/translate/merge_tallies.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "sim/aie/jit/emit/host_builder.hpp"

namespace tilesim::jit {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr const char* tally_mark = "tally";
// Each holds one of the host's registers while it waits.
constexpr std::size_t most_waiting = 6;

void merge_in(llvm::BasicBlock& block, const Image& image) {
  llvm::MapVector<std::pair<Value*, std::int64_t>, Value*> waiting;  // By table and offset.
  llvm::IRBuilder<> builder(block.getContext());
  const auto settle = [&] {
    for (const auto& [place, amount] : waiting.takeVector())
      add_to_tally(builder, builder.CreatePtrAdd(place.first, builder.getInt64(place.second)),
                   amount);
  };
  for (Instruction& instruction : llvm::make_early_inc_range(block)) {
    builder.SetInsertPoint(&instruction);
    Value* added = amount_tallied(instruction);
    if (added == nullptr) {
      if (instruction.isTerminator() || may_read_tallies(instruction, image)) settle();
      continue;
    }
    auto& store = llvm::cast<llvm::StoreInst>(instruction);
    llvm::APInt offset(64, 0);
    Value* table = store.getPointerOperand()->stripAndAccumulateConstantOffsets(
        block.getDataLayout(), offset, true);
    const std::pair place(table, offset.getSExtValue());
    if (waiting.size() == most_waiting && !waiting.contains(place)) settle();
    Value*& amount = waiting[place];
    amount = amount == nullptr ? added : builder.CreateAdd(amount, added);
    auto* sum = llvm::cast<Instruction>(store.getValueOperand());
    auto* before = llvm::cast<Instruction>(sum->getOperand(0));
    auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(store.getPointerOperand());
    for (Instruction* each : {&instruction, sum, before}) each->eraseFromParent();
    if (address != nullptr && address->use_empty()) address->eraseFromParent();
  }
}

}  // namespace

void add_to_tally(llvm::IRBuilderBase& builder, Value* tally, Value* amount) {
  Value* before = builder.CreateLoad(builder.getInt64Ty(), tally);
  as_tally(builder.CreateStore(builder.CreateAdd(before, amount), tally));
}

Value* amount_tallied(const Instruction& instruction) {
  if (!llvm::isa<llvm::StoreInst>(instruction) || !instruction.hasMetadata(tally_mark))
    return nullptr;
  return llvm::cast<Instruction>(instruction.getOperand(0))->getOperand(1);
}

Value* as_tally(Instruction* load) {
  load->setMetadata(tally_mark, llvm::MDNode::get(load->getContext(), {}));
  return load;
}

bool may_read_tallies(const Instruction& instruction, const Image& image) {
  if (llvm::isa<llvm::LoadInst>(instruction)) return instruction.hasMetadata(tally_mark);
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || llvm::isa<llvm::IntrinsicInst>(call)) return false;
  if (HostBuilder::calls<&Machine::raise_finding>(*call))
    return HostBuilder::site_of(*call, image).trap->severity == Severity::error;
  if (!HostBuilder::is_placeholder(*call)) {
    return !HostBuilder::calls<&Machine::raise_surprise, &Machine::note_finding,
                               &Machine::renew_restrict_scope>(*call);
  }
  const aie::Operation* row = HostBuilder::site_of(*call, image).row;
  return row != nullptr &&
         (row->has(aie::Trait::needs_array) || row->effect == aie::Effect::ordered);
}

void merge_tallies(llvm::Module& module, const Image& image) {
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) merge_in(block, image);
  }
}

}  // namespace tilesim::jit
