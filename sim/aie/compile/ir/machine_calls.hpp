#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>

#include "isa/aie/operation.hpp"
#include "sim/clang/llvm_fwd.hpp"

// Two kinds of call in the IR stand for no function. A machine operation is a row of the operation
// table. A marker tells tilesim's checks about a value or a place, and a device has no code for it.
namespace tilesim::compile {

/// What a marker says about the operands that follow. The guest's headers declare the first four.
enum class Marker {
  assertion,     ///< (holds)
  emulated_f32,  ///< (vector), which it returns
  event,         ///< (number)
  surprise,      ///< As in tilesim/surprise.h, until it becomes the next
  harmed,        ///< (value, a bool or its harmed bytes), and it returns the value
  sum_step,   ///< (loaded from, stored to, part, before, after, each narrowing's input and result)
  divisor,    ///< (divisor)
  loop_exit,  ///< (trips, least promised, most promised)
  unset,      ///< (index in GuestProgram::unset_locals), and it returns a byte to fill it with
  unset_bytes,  ///< (that index, pointer, size)
  line,         ///< (index in GuestProgram::lines)
};

/// Ties the functions that tilesim/machine.h declares to their rows and markers, by name, and tells
/// the optimiser their side effects.
void bind_machine_calls(llvm::Module& module);

/// These take a call, or the function called. Any other value is no operation and no marker.
const aie::Operation* operation_of(const llvm::Value& value);
bool has_trait(const llvm::Value& value, aie::Trait trait);
std::optional<Marker> marker_of(const llvm::Value& value);

/// Whether it is a call of such an operation, with all its operands.
bool is_call(const llvm::Value& value, aie::Trait trait);
bool is_call(const llvm::Value& value, aie::Opcode opcode);

llvm::CallInst* emit_operation(llvm::IRBuilderBase& builder, aie::Opcode opcode, llvm::Type* result,
                               llvm::ArrayRef<llvm::Value*> operands);
llvm::CallInst* emit_marker(llvm::IRBuilderBase& builder, Marker marker,
                            llvm::ArrayRef<llvm::Value*> operands, llvm::Type* result = nullptr);

}  // namespace tilesim::compile
