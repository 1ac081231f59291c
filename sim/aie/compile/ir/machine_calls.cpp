#include "sim/aie/compile/ir/machine_calls.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>

namespace tilesim::compile {
namespace {

constexpr llvm::StringLiteral operation_attribute = "tilesim-operation";
constexpr llvm::StringLiteral marker_attribute = "tilesim-marker";
constexpr auto marker_names = std::to_array<std::string_view>(
    {"assertion", "emulated_f32", "event", "surprise", "harmed", "sum_step", "divisor", "loop_exit",
     "unset", "unset_bytes", "line"});

// The mode registers are "inaccessible memory" to LLVM, as they are to Peano.
llvm::MemoryEffects memory_effects(aie::Effect effect) {
  using Effects = llvm::MemoryEffects;
  switch (effect) {
    case aie::Effect::pure: return Effects::none();
    case aie::Effect::reads_modes: return Effects::inaccessibleMemOnly(llvm::ModRefInfo::Ref);
    case aie::Effect::ordered: return Effects::inaccessibleMemOnly();
    case aie::Effect::synchronises: break;
    case aie::Effect::loads: return Effects::argMemOnly(llvm::ModRefInfo::Ref);
    case aie::Effect::stores: return Effects::argMemOnly();
    case aie::Effect::gathers: return Effects::readOnly();
  }
  return Effects::unknown();
}

void describe(llvm::Function& function, llvm::MemoryEffects effects) {
  function.setMemoryEffects(effects);
  function.setWillReturn();
  function.setDoesNotThrow();
  function.setDoesNotFreeMemory();
  function.setNoSync();
  function.addFnAttr(llvm::Attribute::NoCallback);
  for (llvm::Argument& parameter : function.args()) {
    if (parameter.getType()->isPointerTy() && !function.getReturnType()->isPointerTy()) {
      parameter.addAttr(llvm::Attribute::NoCapture);
    }
  }
}

void bind(llvm::Function& function, const aie::Operation& row) {
  function.addFnAttr(operation_attribute, std::to_string(static_cast<unsigned>(row.opcode)));
  describe(function, memory_effects(row.effect));
}

void bind(llvm::Function& function, Marker marker) {
  function.addFnAttr(marker_attribute, std::to_string(static_cast<unsigned>(marker)));
  const bool is_pure = marker == Marker::unset || marker == Marker::emulated_f32 ||
                       marker == Marker::surprise || marker == Marker::harmed;
  describe(function, is_pure                   ? llvm::MemoryEffects::none()
                     : marker == Marker::event ? llvm::MemoryEffects::unknown()
                                               : llvm::MemoryEffects::inaccessibleMemOnly());
}

// The enumerator that `bind` has left on a function, or on the one that a call calls.
template <class Enum>
std::optional<Enum> attribute(const llvm::Value& value, llvm::StringRef key) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const auto* function =
      call != nullptr ? call->getCalledFunction() : llvm::dyn_cast<llvm::Function>(&value);
  unsigned number = 0;
  if (function == nullptr ||
      function->getFnAttribute(key).getValueAsString().getAsInteger(10, number))
    return std::nullopt;
  return static_cast<Enum>(number);
}

// One declaration per name and type.
llvm::Function& declare(llvm::IRBuilderBase& builder, std::string_view name, llvm::Type* result,
                        llvm::ArrayRef<llvm::Value*> operands) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* operand : operands) types.push_back(operand->getType());
  auto* type = llvm::FunctionType::get(result, types, false);
  std::string symbol;
  llvm::raw_string_ostream(symbol) << "tilesim." << name << ' ' << *type;
  return *llvm::cast<llvm::Function>(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(symbol, type).getCallee());
}

}  // namespace

void bind_machine_calls(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) continue;
    // Read by hand, since LLVM 19 cannot demangle a name with a bfloat16 in it.
    const auto name_in = [&](llvm::StringRef mangled_scope) {
      llvm::StringRef rest = function.getName();
      unsigned length = 0;
      if (!rest.consume_front(mangled_scope) || rest.consumeInteger(10, length)) length = 0;
      return rest.take_front(length);
    };
    if (const auto* row = aie::find_operation(name_in("_ZN7tilesim2op"))) bind(function, *row);

    const std::string_view name = name_in("_ZN7tilesim6marker");
    const auto marker = Marker(std::ranges::find(marker_names, name) - marker_names.begin());
    if (marker == Marker::surprise || (marker <= Marker::event && function.arg_size() == 1))
      bind(function, marker);
  }
}

const aie::Operation* operation_of(const llvm::Value& value) {
  const auto opcode = attribute<aie::Opcode>(value, operation_attribute);
  return opcode ? &aie::row_of(*opcode) : nullptr;
}

bool has_trait(const llvm::Value& value, aie::Trait trait) {
  const aie::Operation* row = operation_of(value);
  return row != nullptr && row->has(trait);
}

std::optional<Marker> marker_of(const llvm::Value& value) {
  return attribute<Marker>(value, marker_attribute);
}

bool is_call(const llvm::Value& value, aie::Trait trait) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && has_trait(value, trait) &&
         call->arg_size() == operation_of(value)->semantics.operand_count;
}

bool is_call(const llvm::Value& value, aie::Opcode opcode) {
  return is_call(value, aie::Trait::plain) && operation_of(value)->opcode == opcode;
}

llvm::CallInst* emit_operation(llvm::IRBuilderBase& builder, aie::Opcode opcode, llvm::Type* result,
                               llvm::ArrayRef<llvm::Value*> operands) {
  const aie::Operation& row = aie::row_of(opcode);
  llvm::Function& function = declare(builder, row.name, result, operands);
  bind(function, row);
  return builder.CreateCall(&function, operands);
}

llvm::CallInst* emit_marker(llvm::IRBuilderBase& builder, Marker marker,
                            llvm::ArrayRef<llvm::Value*> operands, llvm::Type* result) {
  if (result == nullptr) result = builder.getVoidTy();
  llvm::Function& function =
      declare(builder, marker_names[static_cast<unsigned>(marker)], result, operands);
  bind(function, marker);
  return builder.CreateCall(&function, operands);
}

}  // namespace tilesim::compile
