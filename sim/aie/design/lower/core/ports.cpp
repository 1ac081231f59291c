#include <fmt/format.h>

#include "sim/aie/design/lower/core/operations.hpp"

// What a core sends and takes without its memory: streams, the cascade and events.
namespace tilesim::design {
namespace {

// These machines have one port each way, of 32 bits, and aiecc ignores the number that is given.
const ScalarType& stream_word(const Op& op, const Term& type, CoreWriter& writer) {
  if (writer.depth != 1)
    exceed(op.place,
           fmt::format(
               "aiecc takes '{}' only directly in a core, and not in a loop's region or a function",
               op.name));
  std::ignore = writer.scalar(op.terms().inside("(")[0]);
  if (!type.is("i32")) exceed(type.place, fmt::format("a stream carries i32, not {}", type.text));
  return scalar_type(type);
}

void get_stream(const Op& op, CoreWriter& writer) {
  const ScalarType& word = stream_word(op, op.terms().after(":")[0], writer);
  writer.define(op.result(), writer.compute(op, word, "get_ss_int()"));
}

void put_stream(const Op& op, CoreWriter& writer) {
  const Terms value = op.terms().inside("(").items(2)[1];
  stream_word(op, value[2], writer);
  writer.emit(op, fmt::format("put_ms((int){});", writer.scalar(value[0]).text));
}

void check_cascade_word(const Op& op, const Terms& type) {
  if (!type[0].is("vector"))
    refuse(type.place(), fmt::format("a cascade word of type '{}'", type[0].text));
  if (vector_type(type).bytes() != 64) exceed(op.place, "the cascade carries 512 bits at a time");
}

void get_cascade(const Op& op, CoreWriter& writer) {
  const Terms type = op.terms().after(":");
  check_cascade_word(op, type);
  const Operand word = writer.variable(type);
  writer.emit(op, fmt::format("{} = aie::vector<int, 16>(get_scd_v16int32()).cast_to<{}>();",
                              word.text, word.vector->element->cpp));
  writer.define(op.result(), word);
}

void put_cascade(const Op& op, CoreWriter& writer) {
  const Terms value = op.terms().inside("(");
  check_cascade_word(op, value.after(":"));
  writer.emit(op,
              fmt::format("put_mcd({}.cast_to<int>().to_native());", writer.vector(value[0]).text));
}

void event(const Op& op, CoreWriter& writer) {
  writer.emit(op, fmt::format("event{}();", op.terms().inside("(")[0].integer(0, 1)));
}

constexpr NamedWriter accesses[] = {
    {"aie.get_stream", get_stream},
    {"aie.put_stream", put_stream},
    {"aie.get_cascade", get_cascade},
    {"aie.put_cascade", put_cascade},
    {"aie.event", event},
};

}  // namespace

bool write_port_access(const Op& op, CoreWriter& writer) {
  return write_by_name(accesses, op, writer);
}

}  // namespace tilesim::design
