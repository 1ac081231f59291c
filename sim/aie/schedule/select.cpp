#include "sim/aie/schedule/select.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/legalise.hpp"
#include "sim/aie/fitted.hpp"
#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/register_files.hpp"
#include "sim/aie/schedule/routine_costs.hpp"

namespace tilesim::schedule {
namespace {

using Pieces = BlockBuilder::Pieces;
using llvm::Instruction;

Kind kind_of(const aie::Operation& row) {
  switch (row.effect) {
    case aie::Effect::reads_modes: return Kind::reads_modes;
    case aie::Effect::ordered:
    case aie::Effect::synchronises:
      return row.has(aie::Trait::barrier) ? Kind::barrier : Kind::sets_modes;
    case aie::Effect::loads:
    case aie::Effect::gathers: return Kind::load;
    case aie::Effect::stores: return Kind::store;
    case aie::Effect::pure: break;
  }
  return row.has(aie::Trait::shuffles) ? Kind::shuffle : Kind::plain;
}

Kind kind_of(const Instruction& instruction) {
  return llvm::isa<llvm::ShuffleVectorInst>(instruction) ? Kind::shuffle : Kind::plain;
}

// Whether a narrow integer comes widened already, as from a load.
bool fills_register(const llvm::Value& value) {
  const auto* logic = llvm::dyn_cast<llvm::BinaryOperator>(&value);
  if (logic != nullptr && logic->isBitwiseLogicOp() &&
      llvm::isa<llvm::Constant>(logic->getOperand(1)))
    return fills_register(*logic->getOperand(0));
  return llvm::isa<llvm::LoadInst, llvm::ExtractElementInst, llvm::CmpInst>(value);
}

// The scalar that it puts in all lanes, if any. A bf16 one is inserted as an integer.
const llvm::Value* lane_spread_by(const llvm::ShuffleVectorInst& shuffle) {
  using namespace llvm::PatternMatch;
  llvm::Value* lane = nullptr;
  if (match(&shuffle,
            m_Shuffle(m_ElementWiseBitCast(m_InsertElt(m_Value(), m_Value(lane), m_Zero())),
                      m_Value(), m_ZeroMask())))
    return lane;
  return llvm::getSplatValue(&shuffle);
}

std::string name_of(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call == nullptr) return instruction.getOpcodeName();
  return llvm::Intrinsic::getBaseName(call->getIntrinsicID()).split('.').second.str();
}

// Each visit emits an instruction's machine code, and returns where its value then is.
class Selector : public llvm::InstVisitor<Selector, Pieces> {
 public:
  explicit Selector(const BlockSetting& setting) : setting_(setting), out_(setting.target) {}

  MachineBlock run(const llvm::BasicBlock& block) {
    out_.block.is_loop = llvm::is_contained(llvm::successors(&block), &block);
    for (const Instruction& instruction : block) {
      if (instruction.isTerminator()) select_exit(block, setting_, out_);
      if (llvm::isa<llvm::PHINode>(instruction)) continue;
      const std::string routine = compile::helper_routine(instruction);
      out_.define(instruction, setting_.free.contains(&instruction) ? Pieces()
                               : routine.empty()
                                   ? visit(const_cast<Instruction&>(instruction))
                                   : call(instruction, routine, routine_cycles(routine)));
    }
    return std::move(out_.block);
  }

  Pieces visitInstruction(Instruction& instruction) {
    if (only_pairs_registers(instruction) ||
        llvm::isa<llvm::AllocaInst, llvm::FreezeInst, llvm::ExtractValueInst,
                  llvm::InsertValueInst>(instruction))
      return rename(instruction);
    const unsigned bytes = BlockBuilder::bytes_of(instruction);
    if (bytes <= 8) return scalar_chain(instruction, bytes > 4 ? 2 : 1);
    Pieces result;
    for (unsigned done = 0; done < bytes; done += vector_bytes) {
      result.append(out_.emit({name_of(instruction), &instruction, issue::vector_move,
                               kind_of(instruction), operands(instruction)},
                              File::vector, std::min(bytes - done, vector_bytes)));
    }
    return result;
  }

  static Pieces visitUnreachableInst(llvm::UnreachableInst&) { return {}; }

  Pieces visitBinaryOperator(llvm::BinaryOperator& binary) {
    if (binary.getType()->isVectorTy() || BlockBuilder::bytes_of(binary) > 4) {
      return visitInstruction(binary);
    }
    switch (binary.getOpcode()) {
      case Instruction::Mul: return scalar(binary, issue::scalar_multiply, operands(binary));
      case Instruction::FMul: return via_vector_unit(binary, aie::row_of(aie::Opcode::mul_bf16));
      // The divisor is a constant, or this would be a call.
      case Instruction::UDiv: return scalar_chain(binary, assumed::unsigned_divide_length);
      case Instruction::SDiv: return scalar_chain(binary, assumed::signed_divide_length);
      case Instruction::URem:
      case Instruction::SRem: return scalar_chain(binary, assumed::remainder_length);
      case Instruction::Add: return add(binary);
      case Instruction::LShr:
      case Instruction::AShr: return shift_right(binary);
      default: break;
    }
    return visitInstruction(binary);
  }

  // Only general registers can be chosen between.
  Pieces visitSelectInst(llvm::SelectInst& choice) {
    if (!choice.getType()->isPointerTy()) return visitInstruction(choice);
    std::vector<Input> inputs = operands(choice);
    for (Input& input : inputs) {
      if (out_.block.values[input.value].file == File::pointer)
        input.value = scalar(choice, issue::scalar_move, {input})[0].value;
    }
    const Pieces chosen = scalar(choice, issue::scalar, inputs);
    return out_.emit({"move", &choice, issue::address_move(setting_.target), Kind::move,
                      out_.read(chosen, {}, choice)},
                     File::pointer, 4);
  }

  Pieces visitICmpInst(llvm::ICmpInst& compare) {
    if (const auto [tested, next] = setting_.countdown; tested == &compare) {
      const bool is_still_to_come =
          next->getParent() == compare.getParent() && compare.comesBefore(next);
      return is_still_to_come ? Pieces() : out_.pieces_of(*next);
    }
    if (compare.getType()->isVectorTy()) return visitInstruction(compare);
    return scalar(compare, issue::scalar, widened_operands(compare));
  }

  Pieces visitFCmpInst(llvm::FCmpInst& compare) {
    return via_vector_unit(compare, aie::row_of(aie::Opcode::lt_bf16));
  }

  Pieces visitCastInst(llvm::CastInst& cast) {
    if (llvm::isa<llvm::BitCastInst>(cast)) return rename(cast);
    if (cast.getType()->isVectorTy()) return visitInstruction(cast);
    if (llvm::isa<llvm::PtrToIntInst, llvm::IntToPtrInst>(cast)) {
      return scalar(cast, issue::scalar_move, operands(cast));
    }
    // No register holds a lane of four bits: a mask widens it, or a shift up and a shift down.
    if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(cast) && cast.getSrcTy()->isIntegerTy(4))
      return scalar_chain(cast, llvm::isa<llvm::SExtInst>(cast) ? 2 : 1);
    // A register needs no narrowing.
    const bool is_free =
        !llvm::isa<llvm::ZExtInst, llvm::SExtInst>(cast) || fills_register(*cast.getOperand(0));
    return is_free ? rename(cast) : visitInstruction(cast);
  }

  Pieces visitGetElementPtrInst(llvm::GetElementPtrInst& address) {
    return select_address(address, setting_, out_);
  }

  Pieces visitLoadInst(llvm::LoadInst& load) {
    const unsigned bytes = BlockBuilder::bytes_of(load);
    const unsigned width = aie::access_granule(setting_.target, bytes, load.getAlign().value());
    const File file = file_of(load, setting_.target);
    MachineInstruction piece{
        "load", &load, width >= 16 && file == File::vector ? issue::vector_load : issue::load_a,
        Kind::load, operands(load)};
    piece.object = llvm::getUnderlyingObjectAggressive(load.getPointerOperand());
    piece.cursor = cursor_of(*load.getPointerOperand(), load);
    Pieces result;
    for (unsigned done = 0; done < bytes; done += width) {
      result.append(out_.emit(piece, width >= 16 ? file : File::scalar, width));
    }
    if (bytes <= 8 || width >= BlockBuilder::piece_bytes || width == bytes) return result;
    return out_.emit({"insertelement", &load, issue::vector_move, {}, out_.read(result, {}, load)},
                     file, bytes);
  }

  Pieces visitStoreInst(llvm::StoreInst& store) {
    const unsigned bytes = BlockBuilder::bytes_of(*store.getValueOperand());
    const unsigned width = aie::access_granule(setting_.target, bytes, store.getAlign().value());
    const Pieces data = out_.pieces_of(*store.getValueOperand());
    for (unsigned done = 0; done < bytes; done += width) {
      MachineInstruction piece{"store", &store, issue::store, Kind::store};
      piece.cursor = cursor_of(*store.getPointerOperand(), store);
      if (width < 4) {
        piece.issue = issue::narrow_store;
        piece.kind = Kind::narrow_store;
        piece.memory_stage = issue::narrow_store_memory_stage;
      }
      piece.inputs = out_.read(bytes <= 8 ? data : slice(data, done, width), {}, store,
                               width < 4 ? issue::narrow_store_data_stage : 1);
      llvm::append_range(piece.inputs,
                         out_.read(out_.pieces_of(*store.getPointerOperand()), {}, store));
      out_.emit(piece, File::scalar, 0);
    }
    return {};
  }

  Pieces visitExtractElementInst(llvm::ExtractElementInst& extract) {
    return scalar(extract, issue::slow_move, operands(extract));
  }

  Pieces visitInsertElementInst(llvm::InsertElementInst& insert) {
    const bool starts_broadcast = llvm::all_of(insert.users(), [](const llvm::User* user) {
      return llvm::getSplatValue(user) != nullptr;
    });
    return starts_broadcast ? Pieces() : visitInstruction(insert);
  }

  Pieces visitShuffleVectorInst(llvm::ShuffleVectorInst& shuffle) {
    const unsigned bytes = BlockBuilder::bytes_of(shuffle);
    if (const llvm::Value* lane = lane_spread_by(shuffle)) return broadcast(shuffle, *lane, bytes);
    if (bytes == vector_bytes && llvm::getSplatIndex(shuffle.getShuffleMask()) >= 0 &&
        !moves_whole_halves(shuffle)) {
      return out_.emit(
          {"broadcast", &shuffle, issue::vector_move, Kind::broadcast, operands(shuffle)},
          File::vector, bytes);
    }
    if (bytes <= 8 || !moves_whole_halves(shuffle)) return rearrange(shuffle);
    const int lane_bytes = bytes / shuffle.getShuffleMask().size();
    const int source_bytes = BlockBuilder::bytes_of(*shuffle.getOperand(0));
    Pieces result(llvm::divideCeil(bytes, BlockBuilder::piece_bytes));
    for (const auto [lane, from] : llvm::enumerate(shuffle.getShuffleMask())) {
      if (from < 0) continue;
      const Pieces source = out_.pieces_of(*shuffle.getOperand(from * lane_bytes / source_bytes));
      llvm::copy(slice(source, from * lane_bytes % source_bytes, 1),
                 &result[lane * lane_bytes / BlockBuilder::piece_bytes]);
    }
    return result;
  }

  Pieces visitIntrinsicInst(llvm::IntrinsicInst& call) {
    if (call.getType()->isVoidTy()) return {};
    if (only_shows_rounding(call)) return out_.pieces_of(*call.getArgOperand(0));
    if (call.getType()->isVectorTy() || BlockBuilder::bytes_of(call) > 4)
      return visitInstruction(call);
    if (const auto* saturating = llvm::dyn_cast<llvm::SaturatingInst>(&call)) {
      return scalar_chain(call, saturating->isSigned() ? issue::signed_saturation_length
                                                       : issue::unsigned_saturation_length);
    }
    if (call.getIntrinsicID() == llvm::Intrinsic::abs)
      return scalar(call, issue::scalar, widened_operands(call));
    if (!llvm::isa<llvm::MinMaxIntrinsic>(call)) return visitInstruction(call);
    // A compare, and then a select.
    std::vector<Input> inputs = operands(call);
    llvm::append_range(inputs,
                       out_.read(scalar(call, issue::scalar, widened_operands(call)), {}, call));
    return scalar(call, issue::scalar, inputs);
  }

  Pieces visitCallInst(llvm::CallInst& instruction) {
    if (const aie::Operation* row = compile::operation_of(instruction))
      return operation(instruction, *row);
    if (compile::marker_of(instruction)) {
      return out_.emit({"event", &instruction, issue::event, Kind::event}, File::scalar, 0);
    }
    if (instruction.isInlineAsm()) return {};
    const auto* callee = llvm::dyn_cast<llvm::Function>(instruction.getCalledOperand());
    const std::string name = callee != nullptr ? callee->getName().str() : "a pointer";
    return call(instruction, llvm::demangle(name),
                routine_called(instruction).empty() ? 0 : routine_cycles(name));
  }

  Pieces visitTerminator(Instruction& terminator) {
    const unsigned tests = terminator.getNumSuccessors() / assumed::switch_cases_per_test;
    for (unsigned test = 0; test < std::max(tests, 1U); ++test) {
      out_.emit({"jump", &terminator, issue::jump, Kind::jump, operands(terminator)}, File::scalar,
                0);
    }
    return {};
  }

 private:
  static Pieces slice(const Pieces& pieces, unsigned offset, unsigned bytes) {
    const unsigned first = std::min<unsigned>(offset / BlockBuilder::piece_bytes, pieces.size());
    return Pieces(llvm::ArrayRef(pieces).drop_front(first).take_front(
        llvm::divideCeil(bytes, BlockBuilder::piece_bytes)));
  }

  std::vector<Input> operands(const Instruction& instruction, std::uint8_t accumulator_stage = 1) {
    std::vector<Input> inputs;
    for (const llvm::Use& operand : instruction.operands()) {
      const std::optional<File> file = file_wanted(operand, setting_.target);
      llvm::append_range(inputs, out_.read(out_.pieces_of(*operand), file, instruction,
                                           file == File::accumulator ? accumulator_stage : 1));
    }
    return inputs;
  }

  // A narrow integer is compared as a whole register, so its high bits must be made right first.
  std::vector<Input> widened_operands(const Instruction& instruction) {
    std::vector<Input> inputs;
    for (const llvm::Value* operand : instruction.operand_values()) {
      Pieces pieces = out_.pieces_of(*operand);
      const bool is_narrow =
          operand->getType()->isIntegerTy(8) || operand->getType()->isIntegerTy(16);
      if (is_narrow && !pieces.empty() && !fills_register(*operand)) {
        pieces = out_.emit(
            {"extend", &instruction, issue::scalar, {}, out_.read(pieces, {}, instruction)},
            File::scalar, 4);
      }
      llvm::append_range(inputs, out_.read(pieces, {}, instruction));
    }
    return inputs;
  }

  // The result is its operands under another name.
  Pieces rename(const Instruction& instruction) {
    Pieces pieces;
    for (const llvm::Value* operand : instruction.operand_values())
      pieces.append(out_.pieces_of(*operand));
    return pieces;
  }

  Pieces scalar(const Instruction& origin, aie::Issue issue, std::vector<Input> inputs) {
    return out_.emit({name_of(origin), &origin, issue, kind_of(origin), std::move(inputs)},
                     File::scalar, 4);
  }

  // AIE2P adds a product in the same instruction.
  Pieces add(const llvm::BinaryOperator& sum) {
    if (llvm::any_of(sum.users(), [](const llvm::User* user) { return is_byte_offset(*user); })) {
      const Pieces next =
          scalar(sum, issue::scalar, out_.read(out_.read_offset(*sum.getOperand(0), sum), {}, sum));
      return out_.emit({"move", &sum, issue::address_move(setting_.target), Kind::move,
                        out_.read(next, {}, sum)},
                       File::index, 4);
    }
    for (unsigned side = 0; side < 2 && setting_.target == aie::Architecture::aie2p; ++side) {
      const auto* product = llvm::dyn_cast<Instruction>(sum.getOperand(side));
      if (product == nullptr || product->getOpcode() != Instruction::Mul || !product->hasOneUse() ||
          product->getParent() != sum.getParent())
        continue;
      std::vector<Input> inputs = operands(*product);
      llvm::append_range(inputs, out_.read(out_.pieces_of(*sum.getOperand(1 - side)), {}, sum,
                                           issue::scalar_mac.accumulator_stage));
      return out_.emit({"mul+add", &sum, issue::scalar_mac, {}, inputs}, File::scalar, 4);
    }
    return scalar(sum, issue::scalar, operands(sum));
  }

  // The core only shifts left, by a signed amount.
  Pieces shift_right(const llvm::BinaryOperator& shift) {
    const llvm::Value& amount = *shift.getOperand(1);
    if (llvm::isa<llvm::Constant>(amount) ||
        (setting_.loop != nullptr && setting_.loop->isLoopInvariant(&amount)))
      return scalar_chain(shift, 1);
    Pieces pieces = scalar(shift, issue::scalar, out_.read(out_.pieces_of(amount), {}, shift));
    pieces.append(out_.pieces_of(*shift.getOperand(0)));
    return scalar(shift, issue::scalar, out_.read(pieces, {}, shift));
  }

  Pieces scalar_chain(const Instruction& origin, unsigned length) {
    Pieces result = scalar(origin, issue::scalar, operands(origin));
    while (--length != 0) result = scalar(origin, issue::scalar, out_.read(result, {}, origin));
    return result;
  }

  // Lanes from two registers are first shifted into place, and then selected.
  Pieces rearrange(llvm::ShuffleVectorInst& shuffle) {
    Pieces result = visitInstruction(shuffle);
    if (llvm::isa<llvm::UndefValue>(shuffle.getOperand(1)) || shuffle.isSelect() ||
        result.size() > 2)
      return result;
    return out_.emit({"select", &shuffle, issue::vector_move, {}, out_.read(result, {}, shuffle)},
                     file_of(shuffle, setting_.target), BlockBuilder::bytes_of(shuffle));
  }

  // One instruction takes a lane of a vector straight to all lanes.
  Pieces broadcast(const Instruction& origin, const llvm::Value& lane, unsigned bytes) {
    const auto* extract = llvm::dyn_cast<llvm::ExtractElementInst>(&lane);
    const bool from_vector = extract != nullptr && extract->getParent() == origin.getParent();
    const Pieces one =
        out_.emit({"broadcast", &origin, issue::vector_move, Kind::broadcast,
                   from_vector ? operands(*extract) : out_.read(out_.pieces_of(lane), {}, origin)},
                  bytes <= 8 ? File::scalar : File::vector, std::min(bytes, vector_bytes));
    Pieces result;
    for (unsigned done = 0; done < bytes; done += vector_bytes) result.append(one);
    return result;
  }

  Pieces call(const Instruction& origin, const std::string& name, std::uint32_t callee_cycles) {
    // Arguments and the result have fixed registers.
    std::vector<Input> arguments;
    for (const Input input : operands(origin)) {
      arguments.push_back({static_cast<unsigned>(
          out_.emit({"move", &origin, issue::scalar_copy, {}, {input}}, File::scalar, 4)[0]
              .value)});
    }
    MachineInstruction jump{"call " + name, &origin, issue::jump, Kind::call, std::move(arguments)};
    jump.callee_cycles = callee_cycles;
    return out_.emit(jump, file_of(origin, setting_.target), BlockBuilder::bytes_of(origin));
  }

  Pieces operation(const llvm::CallInst& origin, const aie::Operation& row) {
    const std::optional<aie::Issue>& issue = row.on(setting_.target);
    if (!issue) return {};
    if (origin.getType()->isFloatingPointTy() && issue->slots != aie::slot::alu) {
      return via_vector_unit(origin, row);
    }
    MachineInstruction instruction{std::string(row.name), &origin, *issue, kind_of(row),
                                   operands(origin, issue->accumulator_stage)};
    instruction.row = &row;
    if (row.effect == aie::Effect::loads && issue->slots != aie::slot::none) {
      instruction.object = llvm::getUnderlyingObjectAggressive(origin.getArgOperand(0));
    }
    const File file = file_of(origin, setting_.target);
    Pieces result = out_.emit(instruction, file, BlockBuilder::bytes_of(origin));
    // AIE2P's multiplier writes a whole accumulator, however few lanes are wanted.
    if (issue->slots == aie::slot::vec && setting_.target == aie::Architecture::aie2p &&
        !result.empty()) {
      out_.block.values[result[0].value].bytes = issue::registers(file, setting_.target).bytes;
    }
    return result;
  }

  // Scalar float arithmetic has no unit of its own.
  Pieces via_vector_unit(const Instruction& origin, const aie::Operation& row) {
    const aie::Issue& issue = *row.on(setting_.target);
    const bool accumulates = issue.slots == aie::slot::vec;
    const bool reads_accumulators =
        row.has(aie::Trait::from_acc) || (accumulates && !row.has(aie::Trait::bf16_factors));
    std::vector<Input> inputs;
    for (const llvm::Use& use : origin.operands()) {
      llvm::Value* operand = use;
      // bf16 arithmetic stands in the IR as f32, but the machine takes the 16 bits as they are.
      using namespace llvm::PatternMatch;
      if (!llvm::isa<llvm::CallInst>(origin))
        match(operand, m_BitCast(m_Shl(m_ZExt(m_Value(operand)), m_Value())));
      const Pieces scalar = out_.pieces_of(*operand);
      if (scalar.empty()) continue;
      const Pieces lane = out_.emit(
          {"insertelement", &origin, issue::vector_move, {}, out_.read(scalar, {}, origin)},
          File::vector, vector_bytes);
      llvm::append_range(inputs, reads_accumulators ? out_.read(lane, File::accumulator, origin,
                                                                issue.accumulator_stage)
                                                    : out_.read(lane, File::vector, origin));
    }
    if (llvm::isa<llvm::FCmpInst>(origin)) return scalar(origin, issue, inputs);
    const Pieces result =
        out_.emit({std::string(row.name), &origin, issue, kind_of(row), inputs, {}, &row},
                  accumulates ? File::accumulator : File::vector, vector_bytes);
    return out_.emit(
        {"extractelement", &origin, issue::slow_move, {}, out_.read(result, File::vector, origin)},
        File::scalar, 4);
  }

  const BlockSetting& setting_;
  BlockBuilder out_;
};

}  // namespace

MachineBlock select(const llvm::BasicBlock& block, const BlockSetting& setting) {
  return Selector(setting).run(block);
}

}  // namespace tilesim::schedule
