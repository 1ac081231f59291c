#pragma once

#include "sim/aie/design/lower/core/writer.hpp"

// The operations of a core body, by kind.
namespace tilesim::design {

/// A yield assigns to `yields`. The first block's arguments, if it has any, are `arguments`.
void write_region(std::span<const Op> ops, CoreWriter& writer, const Operands& yields = {},
                  const Operands& arguments = {});

using NamedWriter = std::pair<std::string_view, void (*)(const Op&, CoreWriter&)>;

// Each is false for an operation that is not its own.
bool write_by_name(std::span<const NamedWriter> writers, const Op& op, CoreWriter& writer);
bool write_vector_operation(const Op& op, CoreWriter& writer);
bool write_arithmetic(const Op& op, CoreWriter& writer);
bool write_memory_access(const Op& op, CoreWriter& writer);
bool write_view(const Op& op, CoreWriter& writer);
bool write_synchronisation(const Op& op, CoreWriter& writer);
bool write_port_access(const Op& op, CoreWriter& writer);
bool write_loop(const Op& op, CoreWriter& writer);
bool write_call(const Op& op, CoreWriter& writer);

/// Starts a core that reads scratchpad parameters.
void await_parameters(CoreWriter& writer);

/// Of a kernel's `func.func`, and of a `memref.global`.
std::string kernel_declaration(const Op& function);
std::string global_definition(const Op& global);

/// What follows `->`.
std::vector<Terms> result_types(const Op& op);
Operand scalar_constant(const Term& literal, const ScalarType& type);
Operand write_affine(const Op& op, const AffineExpr& steps, CoreWriter& writer);
/// Of the element at those subscripts, from the start of the buffer.
std::string element_offset(const Op& op, const Operand& memref, const Terms& subscripts,
                           CoreWriter& writer);
/// An lvalue.
std::string element_at(const Op& op, const Operand& memref, const std::string& offset);

}  // namespace tilesim::design
