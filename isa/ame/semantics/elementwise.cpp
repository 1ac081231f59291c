#include <utility>
#include <vector>

#include "isa/ame/semantics/bodies.hpp"
#include "isa/ame/semantics/lanes.hpp"

namespace tilesim::ame::semantics {

void each(Execution& e, const LaneOperation& operation) {
  const bool has_scalar = e.form[rs1] == Field::x;
  const bool has_control = has_scalar && operation.scalar == Scalar::control_b;
  const bool swapped = has_scalar && operation.scalar != Scalar::data_a;
  const Slot last = e.form[rs2] == Field::m ? rs2 : rs1;

  Datatype a_type = has_control ? widest_integer : e.type(has_scalar ? rs2 : rs1);
  Datatype b_type = e.type(last);
  if (swapped) std::swap(a_type, b_type);
  Execution::support(operation.types.accepts(e.type(rd), a_type, b_type),
                     operation.types.otherwise);

  Bits scalar = has_scalar ? e.x(rs1) : 0;
  if (has_scalar && !has_control) {
    const std::optional<Datatype> type = Datatype::from(e.state.context[Csr::amestype]);
    Execution::support(type.has_value(), "amestype does not hold a standard datatype");
    scalar = e.convert(scalar, *type, e.type(rs2));
  }

  std::vector<Bits> b = e.operand(last, Access::read).snapshot();
  std::vector<Bits> a =
      has_scalar ? std::vector(b.size(), scalar) : e.operand(rs1, Access::read).snapshot();
  if (swapped) std::swap(a, b);
  const Operand d = e.operand(rd, operation.destination);

  const Arithmetic result = e.arithmetic(d.type, a_type.is_float() || b_type.is_float());
  const Bits mask = ieee::low_bits(d.type.bits());
  for (std::size_t i = 0; i < a.size(); ++i)
    d.set(i,
          mask & operation.compute({{a_type, a[i]}, {b_type, b[i]}, {d.type, d.get(i)}, result}));
}

}  // namespace tilesim::ame::semantics
