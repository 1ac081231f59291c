#include <utility>
#include <vector>

#include "isa/ame/semantics/bodies.hpp"
#include "isa/ame/semantics/host_vectors.hpp"
#include "isa/ame/semantics/lanes.hpp"

namespace tilesim::ame::semantics {
namespace {

/// Operands of one width are the same registers or lie apart, so this may work in place.
template <class Signed>
void select_in_place(const LaneOperation& operation, const Operand& a, const Operand& b,
                     const Operand& d) {
  const bool wants_negative = operation.selection == Selection::below_zero;
  const Signed kept = operation.destination == Access::update ? -1 : 0;
  with_host_vectors([=, size = d.size(), a = a.bytes.data(), b = b.bytes.data(),
                     d = d.bytes.data()](auto) TILESIM_INLINE {
#pragma clang loop vectorize(assume_safety)
    for (std::size_t i = 0; i < size; ++i) {
      const Signed taken = read<Signed>(b, i), other = read<Signed>(d, i) & kept;
      write(d, i, (read<Signed>(a, i) < 0) == wants_negative ? taken : other);
    }
  });
}

/// A selection by a mask of signed integers, which is how kernels cut off a tail.
bool select_on_host(const LaneOperation& operation, const Operand& a, const Operand& b,
                    const Operand& d) {
  if (operation.selection == Selection::none) return false;
  if (!a.type.is_signed_integer() || a.type.bits() != d.type.bits()) return false;
  switch (d.type.bits()) {
    case 8: select_in_place<std::int8_t>(operation, a, b, d); return true;
    case 16: select_in_place<std::int16_t>(operation, a, b, d); return true;
    case 32: select_in_place<std::int32_t>(operation, a, b, d); return true;
    default: return false;
  }
}

}  // namespace

void each(Execution& e, const LaneOperation& operation) {
  const bool has_scalar = e.form[rs1] == Field::x;
  const bool has_exponent = has_scalar && operation.scalar == Scalar::exponent_b;
  const bool has_control = has_exponent || (has_scalar && operation.scalar == Scalar::control_b);
  const bool swapped = has_scalar && operation.scalar != Scalar::data_a;
  const Slot last = e.form[rs2] == Field::m ? rs2 : rs1;

  Datatype a_type = has_control ? widest_integer : e.type(has_scalar ? rs2 : rs1);
  Datatype b_type = e.type(last);
  if (swapped) std::swap(a_type, b_type);
  Execution::support(operation.types.accepts(e.type(rd), a_type, b_type),
                     operation.types.otherwise);

  Bits scalar = has_scalar ? e.x(rs1) : 0;
  e.outcome.misreads_exponent = has_exponent && scalar > INT32_MAX;
  if (has_scalar && !has_control) {
    const std::optional<Datatype> type = Datatype::from(e.state.context[Csr::amestype]);
    Execution::support(type.has_value(), "amestype does not hold a standard datatype");
    scalar = e.convert(scalar, *type, e.type(rs2));
  }

  const Operand second = e.operand(last, Access::read);
  const Operand first = has_scalar ? second : e.operand(rs1, Access::read);
  const Operand d = e.operand(rd, operation.destination);
  if (e.config.fast_paths && !has_scalar && select_on_host(operation, first, second, d)) return;

  std::vector<Bits> b = second.snapshot();
  std::vector<Bits> a = has_scalar ? std::vector(b.size(), scalar) : first.snapshot();
  if (swapped) std::swap(a, b);

  const Arithmetic result = e.arithmetic(d.type, a_type.is_float() || b_type.is_float());
  const Bits mask = ieee::low_bits(d.type.bits());
  for (std::size_t i = 0; i < a.size(); ++i)
    d.set(i,
          mask & operation.compute({{a_type, a[i]}, {b_type, b[i]}, {d.type, d.get(i)}, result}));
}

}  // namespace tilesim::ame::semantics
