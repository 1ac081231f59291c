#include "sim/execute/globals.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "sim/errors.hpp"

namespace tilesim::execute {
namespace {

constexpr std::uint64_t function_spacing = 16;

std::string name_of(const llvm::GlobalVariable& global) {
  if (global.hasPrivateLinkage()) return "a constant";
  return "'" + llvm::demangle(global.getName()) + "'";
}

}  // namespace

Globals::Globals(const llvm::Module& module) : layout_(module.getDataLayout()) {
  for (const llvm::Function& function : module) {
    pointers_.emplace(&function, (pointers_.size() + 1) * function_spacing);
  }

  std::vector<std::pair<const llvm::GlobalVariable*, std::uint64_t>> offsets;
  std::uint64_t total = 0;
  llvm::Align alignment(64);
  std::string sizes;
  for (const llvm::GlobalVariable& global : module.globals()) {
    if (global.getName().starts_with("llvm.")) continue;
    if (global.isDeclaration()) {
      throw CannotBuild(name_of(global) + " is used but not defined; add the source that has it");
    }
    const std::uint64_t size = layout_.getTypeAllocSize(global.getValueType());
    alignment = std::max(alignment, global.getAlign().valueOrOne());
    offsets.emplace_back(&global, alignTo(total, global.getAlign().valueOrOne()));
    total = offsets.back().second + size;
    sizes += fmt::format("\n{:10}  {}", size, name_of(global));
  }
  total = alignTo(total, alignment);
  if (total > data_memory.size) {
    throw BadRequest(fmt::format("the globals need {} bytes, but a tile has {}:{}", total,
                                 data_memory.size, sizes));
  }

  image_.extent = {static_cast<std::uint32_t>(data_memory.end() - total),
                   static_cast<std::uint32_t>(total)};
  image_.bytes.resize(total);
  for (const auto& [global, offset] : offsets) {
    const Extent extent{
        static_cast<std::uint32_t>(image_.extent.begin + offset),
        static_cast<std::uint32_t>(layout_.getTypeAllocSize(global->getValueType()))};
    pointers_.emplace(global, pointer_to(extent).bits);
    image_.regions.push_back({name_of(*global), extent});
  }
  for (const auto& [global, offset] : offsets) write(*global->getInitializer(), offset);
}

std::uint64_t Globals::evaluate(const llvm::Constant& constant) const {
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant)) return 0;
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant)) {
    return integer->getValue().sextOrTrunc(64).getZExtValue();
  }
  if (const auto* global = llvm::dyn_cast<llvm::GlobalObject>(&constant)) {
    if (const auto found = pointers_.find(global); found != pointers_.end()) return found->second;
  }
  const auto operand = [&](unsigned index) {
    return evaluate(*llvm::cast<llvm::Constant>(constant.getOperand(index)));
  };
  if (llvm::isa<llvm::GlobalAlias>(constant)) return operand(0);

  llvm::APInt offset(32, 0);
  switch (llvm::Operator::getOpcode(&constant)) {
    case llvm::Instruction::GetElementPtr:
      if (!llvm::cast<llvm::GEPOperator>(constant).accumulateConstantOffset(layout_, offset)) break;
      return operand(0) + offset.getSExtValue();
    case llvm::Instruction::PtrToInt:
    case llvm::Instruction::IntToPtr: return operand(0) & aie::Pointer::address_mask;
    case llvm::Instruction::AddrSpaceCast:
    case llvm::Instruction::Trunc: return operand(0);
    case llvm::Instruction::Add: return operand(0) + operand(1);
    case llvm::Instruction::Sub: return operand(0) - operand(1);
    case llvm::Instruction::Mul: return operand(0) * operand(1);
    case llvm::Instruction::Xor: return operand(0) ^ operand(1);
    default: break;
  }
  std::string text;
  llvm::raw_string_ostream(text) << constant;
  throw CannotBuild("the constant '" + text + "' is not modelled");
}

void Globals::write(const llvm::Constant& constant, std::uint64_t offset) {
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant)) return;
  llvm::Type* type = constant.getType();
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned field = 0; field < record->getNumElements(); ++field) {
      write(*constant.getAggregateElement(field),
            offset + layout_.getStructLayout(record)->getElementOffset(field));
    }
  } else if (type->isArrayTy() || type->isVectorTy()) {
    const std::uint64_t stride = layout_.getTypeAllocSize(type->getContainedType(0));
    const std::uint64_t bytes = layout_.getTypeStoreSize(type);
    for (unsigned index = 0; index * stride < bytes; ++index) {
      write(*constant.getAggregateElement(index), offset + index * stride);
    }
  } else {
    const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant);
    const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant);
    const std::uint64_t mask = type->isPointerTy() ? aie::Pointer::address_mask : UINT64_MAX;
    const llvm::APInt bits = real != nullptr      ? real->getValue().bitcastToAPInt()
                             : integer != nullptr ? integer->getValue()
                                                  : llvm::APInt(64, evaluate(constant) & mask);
    llvm::StoreIntToMemory(bits, &image_.bytes[offset], layout_.getTypeStoreSize(type));
  }
}

}  // namespace tilesim::execute
