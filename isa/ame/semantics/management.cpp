#include <algorithm>

#include "isa/ame/semantics/bodies.hpp"

namespace tilesim::ame::semantics {

void acquire(Execution& e) {
  Ownership& ownership = e.state.ownership;
  const bool was_owned = ownership.owned();
  e.outcome.result = ownership.acquire(e.x(rs1));
  e.outcome.resets_registers = ownership.owned() && !was_owned;
  if (e.outcome.resets_registers) e.state.context = Context(e.config);
}

void release(Execution& e) { e.state.ownership.release(); }

void get_type(Execution& e) {
  const std::optional<Datatype>& type = e.file(rs1).types[e.number(rs1)];
  e.outcome.result = type ? type->descriptor() : 0;
}

void set_type(Execution& e) {
  const Datatype type = Execution::supported_type(e.x(rs1));
  const unsigned group = e.form[rd] == Field::m ? e.group_size(type) : 1;
  std::ranges::fill(e.registers(rd, Access::write, group, group), 0);
  e.file(rd).types[e.number(rd)] = type;
}

}  // namespace tilesim::ame::semantics
