#include "sim/aie/jit/runtime/globals.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <algorithm>
#include <map>

#include "sim/errors.hpp"

namespace tilesim::jit {
namespace {

using models::aie::bank_bytes;

constexpr std::uint64_t function_spacing = 16;

std::string name_of(const llvm::GlobalVariable& global) {
  if (global.hasPrivateLinkage()) return "a constant";
  return "'" + llvm::demangle(global.getName()) + "'";
}

// As mlir-aie's linker script has it, and as its AIE_BANK_A to AIE_BANK_D ask.
std::optional<unsigned> bank_of(const llvm::GlobalVariable& global) {
  llvm::StringRef section = global.getSection();
  unsigned bank = 0;
  if (!section.consume_front(".aie.bank") || section.consumeInteger(10, bank)) return std::nullopt;
  return bank < data_memory.size / bank_bytes ? std::optional(bank) : std::nullopt;
}

}  // namespace

void GlobalImage::load(GuestMemory& memory) const {
  for (const Extent block : blocks) {
    std::ranges::copy(std::span(bytes).subspan(block.begin - data_memory.begin, block.size),
                      memory.bytes(block).begin());
  }
  for (const std::uint64_t pointer : pointers) memory.keep_pointer({pointer}, {});
}

Globals::Globals(const llvm::Module& module) : layout_(module.getDataLayout()) {
  for (const llvm::Function& function : module) {
    pointers_.emplace(&function, (pointers_.size() + 1) * function_spacing);
  }

  std::vector<const llvm::GlobalVariable*> unpinned;
  std::map<unsigned, std::vector<const llvm::GlobalVariable*>, std::greater<>> pinned;
  for (const llvm::GlobalVariable& global : module.globals()) {
    if (global.getName().starts_with("llvm.")) continue;
    if (global.isDeclaration()) {
      throw CannotBuild(name_of(global) + " is used but not defined; add the source that has it");
    }
    const std::optional<unsigned> bank = bank_of(global);
    (bank ? pinned[*bank] : unpinned).push_back(&global);
  }
  place(unpinned, std::nullopt);
  for (const auto& [bank, globals] : pinned) place(globals, bank);

  image_.bytes.resize(data_memory.size);
  for (const llvm::GlobalVariable& global : module.globals()) {
    if (!pointers_.contains(&global)) continue;
    write(*global.getInitializer(), aie::Pointer{pointers_[&global]}.address() - data_memory.begin);
  }
}

// In one block, below those placed before.
void Globals::place(const std::vector<const llvm::GlobalVariable*>& globals,
                    std::optional<unsigned> bank) {
  if (globals.empty()) return;
  std::vector<Extent> extents;
  std::uint64_t total = 0;
  llvm::Align alignment(64);
  std::string sizes;
  for (const llvm::GlobalVariable* global : globals) {
    const std::uint64_t size = layout_.getTypeAllocSize(global->getValueType());
    alignment = std::max(alignment, global->getAlign().valueOrOne());
    total = alignTo(total, global->getAlign().valueOrOne());
    extents.push_back({static_cast<std::uint32_t>(total), static_cast<std::uint32_t>(size)});
    total += size;
    sizes += fmt::format("\n{:10}  {}", size, name_of(*global));
  }
  total = alignTo(total, alignment);

  const std::uint64_t bottom = data_memory.begin + bank.value_or(0) * bank_bytes;
  std::uint64_t top = bank ? bottom + bank_bytes : data_memory.end();
  if (!image_.blocks.empty()) {
    top = std::clamp(llvm::alignDown(std::uint64_t{image_.blocks.back().begin}, alignment.value()),
                     bottom, top);
  }
  if (total > top - bottom) {
    throw BadRequest(fmt::format("the globals need {} bytes, but {} has {}:{}", total,
                                 bank ? fmt::format("what is left of bank {}", *bank) : "a tile",
                                 top - bottom, sizes));
  }

  // Those of banks 0 and 1 lie back to back, which leaves the most room for a large buffer.
  if (bank == 1) top = bottom + total;
  const Extent block{static_cast<std::uint32_t>(top - total), static_cast<std::uint32_t>(total)};
  image_.blocks.push_back(block);
  for (auto [global, extent] : llvm::zip(globals, extents)) {
    extent.begin += block.begin;
    pointers_.emplace(global, pointer_to(extent).bits);
    image_.regions.push_back({name_of(*global), extent});
  }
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
    if (type->isPointerTy()) image_.pointers.push_back(evaluate(constant));
    llvm::StoreIntToMemory(bits, &image_.bytes[offset], layout_.getTypeStoreSize(type));
  }
}

}  // namespace tilesim::jit
