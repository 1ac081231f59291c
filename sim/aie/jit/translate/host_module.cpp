#include "sim/aie/jit/translate/host_module.hpp"

#include <llvm/IR/Module.h>

#include "sim/aie/compile/ir/places.hpp"
#include "sim/errors.hpp"

namespace tilesim::jit {

HostModule::HostModule(const compile::GuestProgram& guest, const Globals& globals, Image& image)
    : guest(guest),
      facts(guest),
      unset(guest),
      restricts(image.restricts),
      module(std::make_unique<llvm::Module>("host", guest.module->getContext())),
      globals_(globals),
      sites_(image.sites) {}

llvm::Type* HostModule::type_for(llvm::Type* guest_type) const {
  llvm::LLVMContext& context = guest_type->getContext();
  if (auto* record = llvm::dyn_cast<llvm::StructType>(guest_type)) {
    llvm::SmallVector<llvm::Type*> fields;
    for (llvm::Type* field : record->elements()) fields.push_back(type_for(field));
    return llvm::is_contained(fields, nullptr) ? nullptr : llvm::StructType::get(context, fields);
  }
  if (guest_type->isPointerTy()) return llvm::Type::getInt64Ty(context);
  if (guest_type->isVoidTy()) return guest_type;
  if (guest_type->getPrimitiveSizeInBits() > GuestMemory::max_access_bytes * 8) return nullptr;
  const llvm::Type* lane = guest_type->getScalarType();
  if (lane->isBFloatTy()) return guest_type->getWithNewType(llvm::Type::getInt16Ty(context));
  return lane->isIntegerTy() || lane->isFloatTy() || lane->isDoubleTy() ? guest_type : nullptr;
}

llvm::Constant* HostModule::constant_for(llvm::Constant& guest_constant) const {
  llvm::Type* type = type_for(guest_constant.getType());
  // Undefined values read as zero, so that a run can be repeated.
  if (llvm::isa<llvm::UndefValue>(guest_constant) || guest_constant.isNullValue()) {
    return llvm::Constant::getNullValue(type);
  }
  if (llvm::isa<llvm::ConstantData>(guest_constant)) {
    return llvm::ConstantExpr::getBitCast(&guest_constant, type);
  }
  if (type->isIntegerTy()) return llvm::ConstantInt::get(type, globals_.evaluate(guest_constant));
  if (!llvm::isa<llvm::ConstantAggregate>(guest_constant)) {
    return llvm::ConstantExpr::getBitCast(
        constant_for(*llvm::cast<llvm::Constant>(guest_constant.getOperand(0))), type);
  }

  llvm::SmallVector<llvm::Constant*> parts;
  for (llvm::Value* part : guest_constant.operand_values()) {
    parts.push_back(constant_for(*llvm::cast<llvm::Constant>(part)));
  }
  if (type->isVectorTy()) return llvm::ConstantVector::get(parts);
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), parts);
}

llvm::Function* HostModule::function_for(const llvm::Function& guest_function) {
  llvm::Function*& host = functions_[&guest_function];
  if (host != nullptr) return host;
  llvm::SmallVector<llvm::Type*> parameters{llvm::PointerType::get(module->getContext(), 0)};
  for (const llvm::Argument& parameter : guest_function.args()) {
    parameters.push_back(type_for(parameter.getType()));
  }
  llvm::Type* result = type_for(guest_function.getReturnType());
  if (result == nullptr || llvm::is_contained(parameters, nullptr)) {
    throw CannotBuild(to_string(compile::place_of(guest_function)) +
                      ": a type in this function's signature is not modelled");
  }
  // The guest's own names could collide with the host's.
  host = add_function("guest", llvm::FunctionType::get(result, parameters, false));
  host->setLinkage(llvm::GlobalValue::InternalLinkage);
  return host;
}

llvm::Function* HostModule::add_function(const llvm::Twine& name, llvm::FunctionType* type) const {
  auto* function = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, name, *module);
  function->setUWTableKind(llvm::UWTableKind::Sync);  // Stop is thrown through it.
  return function;
}

Site& HostModule::add_site(SourceLocation place) {
  Site& site = sites_.emplace_back();
  site.number = sites_.size() - 1;
  site.place = std::move(place);
  return site;
}

}  // namespace tilesim::jit
