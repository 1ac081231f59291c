#include "sim/aie/compile/checks/local_restrict.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "sim/aie/compile/front_end/local_annotations.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/objects.hpp"

namespace tilesim::compile {
namespace {

using llvm::Instruction;
using llvm::Value;
using Values = llvm::SetVector<const Value*>;

// Calls that stand in the IR only until attribute().
constexpr const char* value_tracer = "tilesim.restricted.value";
constexpr const char* end_tracer = "tilesim.restricted.end";

// Whether it is a pointer that is based on its operands.
bool passes_pointer_on(const Value& user) {
  if (!user.getType()->isPointerTy()) return false;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&user);
  return call != nullptr
             ? llvm::getArgumentAliasingToReturnedPointer(call, false) != nullptr
             : llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user);
}

void add_those_based_on(Values& values, const Values& barriers = {}) {
  for (std::size_t done = 0; done < values.size(); ++done) {
    for (const llvm::User* user : values[done]->users()) {
      if (passes_pointer_on(*user) && !barriers.contains(user)) values.insert(user);
    }
  }
}

// Those that are sometimes based on another pointer.
Values doubtful_among(const Values& based, const Values& roots) {
  Values doubtful;
  for (const Value* value : based) {
    const auto is_foreign = [&](const Value* operand) {
      return operand->getType()->isPointerTy() && !based.contains(operand);
    };
    if (llvm::isa<llvm::PHINode, llvm::SelectInst>(value) &&
        llvm::any_of(llvm::cast<llvm::User>(value)->operand_values(), is_foreign)) {
      doubtful.insert(value);
    }
  }
  add_those_based_on(doubtful, roots);
  return doubtful;
}

bool is_access(const Instruction& instruction) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) ||
         (operation_of(instruction) != nullptr && accessed_pointer(instruction) != nullptr);
}

bool escapes(const Value* pointer) {
  return llvm::any_of(pointer->users(), [&](const llvm::User* user) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr) return store->getValueOperand() == pointer;
    return !passes_pointer_on(*user) && !llvm::isa<llvm::LoadInst, llvm::ICmpInst>(user);
  });
}

// It did not come by way of memory, an integer or a call.
bool has_plain_origin(const Value* pointer) {
  return llvm::all_of(objects_of(*pointer),
                      llvm::IsaPred<llvm::Argument, llvm::GlobalValue, llvm::AllocaInst>);
}

std::vector<Instruction*> accesses_between(Instruction& start, llvm::ArrayRef<llvm::WeakVH> ends) {
  std::vector<Instruction*> accesses;
  llvm::SetVector<Instruction*> firsts;
  firsts.insert(start.getNextNode());
  for (std::size_t done = 0; done < firsts.size(); ++done) {
    for (Instruction* at = firsts[done];
         at != nullptr && at != &start && !llvm::is_contained(ends, at); at = at->getNextNode()) {
      if (is_access(*at)) accesses.push_back(at);
      if (!at->isTerminator()) continue;
      for (llvm::BasicBlock* next : llvm::successors(at)) firsts.insert(&next->front());
    }
  }
  return accesses;
}

}  // namespace

const Value* accessed_pointer(const Instruction& access) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&access);
  if (call == nullptr) return llvm::getLoadStorePointerOperand(&access);
  const Value* only = nullptr;
  for (const Value* argument : call->args()) {
    if (!argument->getType()->isPointerTy()) continue;
    if (only != nullptr) return nullptr;
    only = argument;
  }
  return only;
}

void LocalRestricts::trace(llvm::Function& function) {
  llvm::Module& module = *function.getParent();
  llvm::LLVMContext& context = module.getContext();
  for (const AnnotatedLocal& local : annotated_locals(function, LocalKind::restricted)) {
    llvm::MDBuilder metadata(context);
    llvm::MDNode* domain = metadata.createAnonymousAliasScopeDomain();
    llvm::MDNode* own =
        metadata.createAnonymousAliasScope(domain, local_restrict_prefix.str() + local.name);
    llvm::MDNode* second = metadata.createAnonymousAliasScope(domain, second_scope_name);
    Pointer pointer{.start = {},
                    .through = llvm::MDNode::get(context, {own, second}),
                    .clear_of = llvm::MDNode::get(context, own)};

    llvm::IRBuilder<> builder(local.declaration);
    pointer.start = builder.CreateNoAliasScopeDeclaration(pointer.clear_of);
    Value* variable = local.declaration->getOperand(0);
    local.declaration->eraseFromParent();
    for (llvm::User* user : variable->users()) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      const auto* lifetime = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user);
      builder.SetInsertPoint(llvm::cast<Instruction>(user));
      if (lifetime != nullptr && lifetime->getIntrinsicID() == llvm::Intrinsic::lifetime_end) {
        pointer.ends.emplace_back(
            builder.CreateCall(module.getOrInsertFunction(end_tracer, builder.getVoidTy())));
      } else if (store != nullptr && store->getPointerOperand() == variable &&
                 store->getValueOperand()->getType() == builder.getPtrTy()) {
        llvm::CallInst* value = builder.CreateCall(
            module.getOrInsertFunction(value_tracer, builder.getPtrTy(), builder.getPtrTy()),
            store->getValueOperand());
        value->addParamAttr(0, llvm::Attribute::Returned);
        store->setOperand(0, value);
        pointer.values.emplace_back(value);
      }
    }
    // clang leaves out the end of a block that a jump enters.
    if (!pointer.ends.empty()) pointers_.push_back(std::move(pointer));
  }
}

bool LocalRestricts::concerns(const llvm::Function& function) const {
  return llvm::any_of(pointers_, [&](const Pointer& pointer) {
    return pointer.start && llvm::cast<Instruction>(pointer.start)->getFunction() == &function;
  });
}

void LocalRestricts::attribute(const Pointer& pointer) {
  Values roots;
  for (const Value* value : pointer.values) {
    if (value != nullptr) roots.insert(value);
  }
  Values based = roots;
  add_those_based_on(based);
  const Values doubtful = doubtful_among(based, roots);
  const bool has_escaped = llvm::any_of(based, escapes);

  for (Instruction* access :
       accesses_between(*llvm::cast<Instruction>(pointer.start), pointer.ends)) {
    const auto add = [&](unsigned kind, llvm::MDNode* scopes) {
      access->setMetadata(kind, llvm::MDNode::concatenate(access->getMetadata(kind), scopes));
    };
    const Value* address = accessed_pointer(*access);
    if (based.contains(address)) {
      if (!doubtful.contains(address)) add(llvm::LLVMContext::MD_alias_scope, pointer.through);
    } else if (!has_escaped || has_plain_origin(address)) {
      add(llvm::LLVMContext::MD_noalias, pointer.clear_of);
    }
  }
}

void LocalRestricts::attribute(llvm::Module& module) const {
  for (const Pointer& pointer : pointers_) {
    if (pointer.start) attribute(pointer);
  }
  for (const char* name : {value_tracer, end_tracer}) {
    llvm::Function* tracer = module.getFunction(name);
    if (tracer == nullptr) continue;
    for (llvm::User* user : llvm::make_early_inc_range(tracer->users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      if (!call->use_empty()) call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
    tracer->eraseFromParent();
  }
}

}  // namespace tilesim::compile
