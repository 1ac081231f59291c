#include "sim/aie/binary/lift/promote_registers.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>
#include <set>

#include "sim/aie/binary/lift/register_access.hpp"
#include "sim/aie/binary/lift/register_file.hpp"
#include "sim/aie/jit/emit/host_builder.hpp"

namespace tilesim::binary {
namespace {

using llvm::Value;

// With more, the host spills vectors so often that they are better left where they lie.
constexpr std::ptrdiff_t most_vector_accesses = 2000;

std::vector<std::pair<llvm::Instruction*, Span>> accesses_in(llvm::Function& function) {
  std::vector<std::pair<llvm::Instruction*, Span>> accesses;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const std::optional<Span> span = registers_at(instruction))
      accesses.emplace_back(&instruction, *span);
  }
  return accesses;
}

// Registers nest by halves. Each piece that the function never takes apart gets a local variable.
class Promoter {
 public:
  explicit Promoter(llvm::Function& function)
      : function_(function), ir_(function.getEntryBlock().front()) {}

  void run() {
    auto accesses = accesses_in(function_);
    const auto is_of_a_vector = [](const auto& access) {
      return access.second.first >= 2 * RegisterFile::origin_distance;
    };
    if (std::ranges::count_if(accesses, is_of_a_vector) > most_vector_accesses)
      std::erase_if(accesses, is_of_a_vector);
    for (const auto& [access, span] : accesses) spans_.insert(span);
    for (const auto& [access, span] : accesses) {
      ir_.SetInsertPoint(access);
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(access)) {
        write(span, ir_.CreateBitCast(store->getValueOperand(), type_of(span)));
      } else {
        access->replaceAllUsesWith(ir_.CreateBitCast(read(span), access->getType()));
        access->eraseFromParent();
      }
    }
    for (llvm::BasicBlock* entry : llvm::successors(&function_.getEntryBlock())) load_all(*entry);

    llvm::DominatorTree dominators(function_);
    llvm::PromoteMemToReg(llvm::to_vector(llvm::make_second_range(pieces_)), dominators);
    for (llvm::Instruction* join : joins_) undo_if_just_split(*join);
  }

 private:
  llvm::Type* type_of(Span span) { return type_of_bytes(ir_, span.size); }

  [[nodiscard]] bool is_piece(Span span) const {
    return std::all_of(spans_.lower_bound({span.first, 0}),
                       spans_.lower_bound({span.first + span.size, 0}),
                       [&](Span other) { return other.size >= span.size; });
  }

  static Span half_of(Span span, unsigned which) {
    return {span.first + which * span.size / 2, span.size / 2};
  }

  llvm::AllocaInst* variable(Span piece) {
    llvm::AllocaInst*& found = pieces_[piece];
    if (found == nullptr)
      found = llvm::IRBuilder(&function_.getEntryBlock().front()).CreateAlloca(type_of(piece));
    return found;
  }

  Value* read(Span span) {
    if (is_piece(span)) return ir_.CreateLoad(type_of(span), variable(span));
    Value *low = read(half_of(span, 0)), *high = read(half_of(span, 1));
    if (span.size == 8) return ir_.CreateOr(ir_.to_word(low), ir_.CreateShl(ir_.to_word(high), 32));
    llvm::Type* words = llvm::FixedVectorType::get(ir_.getInt32Ty(), span.size / 8);
    Value* whole = llvm::concatenateVectors(
        ir_, {ir_.CreateBitCast(low, words), ir_.CreateBitCast(high, words)});
    joins_.push_back(llvm::cast<llvm::Instruction>(whole));
    return whole;
  }

  void write(Span span, Value* value) {
    if (is_piece(span)) {
      ir_.CreateStore(value, variable(span));
      return;
    }
    for (const unsigned which : {0, 1}) {
      const Span half = half_of(span, which);
      Value* part =
          span.size == 8
              ? ir_.CreateTrunc(ir_.CreateLShr(value, which == 0 ? 0 : 32), ir_.getInt32Ty())
              : ir_.CreateShuffleVector(
                    value, llvm::createSequentialMask(which * half.size / 4, half.size / 4, 0));
      write(half, ir_.CreateBitCast(part, type_of(half)));
    }
  }

  void load_all(llvm::BasicBlock& entry) {
    ir_.SetInsertPoint(&entry.front());
    for (const auto& [piece, local] : pieces_) {
      Value* place = ir_.field(offsetof(jit::GuestState, registers) + piece.first);
      ir_.CreateStore(ir_.CreateAlignedLoad(type_of(piece), place, llvm::Align(4)), local);
    }
  }

  // The host's code generator sees only a block at a time, so it could not do this.
  static void undo_if_just_split(llvm::Instruction& join) {
    const auto* low = llvm::dyn_cast<llvm::ShuffleVectorInst>(join.getOperand(0));
    const auto* high = llvm::dyn_cast<llvm::ShuffleVectorInst>(join.getOperand(1));
    int low_start = 0, high_start = 0;
    if (low != nullptr && high != nullptr && low->getOperand(0) == high->getOperand(0) &&
        low->getOperand(0)->getType() == join.getType() && low->isExtractSubvectorMask(low_start) &&
        high->isExtractSubvectorMask(high_start) && low_start < high_start)
      join.replaceAllUsesWith(low->getOperand(0));
  }

  llvm::Function& function_;
  jit::HostBuilder ir_;
  std::set<Span> spans_;
  std::map<Span, llvm::AllocaInst*> pieces_;
  std::vector<llvm::Instruction*> joins_;  // The narrower of each register first.
};

template <class... Passes>
void run_passes(llvm::Function& function) {
  llvm::FunctionAnalysisManager analyses;
  llvm::PassBuilder().registerFunctionAnalyses(analyses);
  (analyses.invalidate(function, Passes().run(function, analyses)), ...);
}

// A field of a control word is often the same on every run, though a flag beside it is not.
void fold_fixed_fields(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.getOpcode() != llvm::Instruction::And ||
        !instruction.getType()->isIntegerTy(32))
      continue;
    const llvm::KnownBits bits = llvm::computeKnownBits(&instruction, function.getDataLayout());
    if (bits.isConstant())
      instruction.replaceAllUsesWith(
          llvm::ConstantInt::get(function.getContext(), bits.getConstant()));
  }
}

RegisterBytes bytes_of(Span span) {
  return ~RegisterBytes() >> (jit::register_bytes - span.size) << span.first;
}

RegisterBytes bytes_loaded_by(const llvm::Function& function) {
  RegisterBytes loaded;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!llvm::isa<llvm::LoadInst>(instruction)) continue;
    if (const std::optional<Span> span = registers_at(instruction)) loaded |= bytes_of(*span);
  }
  return loaded;
}

// With no store to hold them in place, the host's code generator sinks a whole chain of multiplies
// to its last use, and spills every factor on the way.
bool pins_a_result(const llvm::Instruction& store) {
  const Value* value = store.getOperand(0);
  while (const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(value)) value = cast->getOperand(0);
  return value->getType()->isVectorTy() && llvm::isa<llvm::CallInst>(value);
}

}  // namespace

void promote_registers(std::span<llvm::Function* const> functions, const llvm::Function& gateway) {
  RegisterBytes loaded = bytes_loaded_by(gateway);
  for (llvm::Function* function : functions) {
    Promoter(*function).run();
    run_passes<llvm::SCCPPass, llvm::InstSimplifyPass>(*function);
    fold_fixed_fields(*function);
    run_passes<llvm::SCCPPass, llvm::InstSimplifyPass, llvm::ADCEPass>(*function);
    loaded |= bytes_loaded_by(*function);
  }
  for (llvm::Function* function : functions) {
    for (const auto& [access, span] : accesses_in(*function)) {
      if ((bytes_of(span) & loaded).none() && !pins_a_result(*access)) access->eraseFromParent();
    }
    run_passes<llvm::ADCEPass>(*function);
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(*function))
      llvm::MergeBlockIntoPredecessor(&block);
  }
}

}  // namespace tilesim::binary
