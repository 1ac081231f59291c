#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "sim/apps/python/engine/bindings.hpp"
#include "sim/check/judge/accuracy.hpp"
#include "sim/check/report/json.hpp"

namespace tilesim::python {
namespace {

ElementType type_of(const std::string& name) { return parse_type(name, "the type"); }

template <Value (*function)(Value, ElementType)>
nb::bytes for_each(const nb::bytes& bytes, const std::string& name) {
  const ElementType type = type_of(name);
  Values values = from_bytes<Value>(bytes);
  for (Value& value : values) value = function(value, type);
  return to_bytes(values);
}

nb::bytes distances(const nb::bytes& left, const nb::bytes& right, const std::string& name) {
  const ElementType type = type_of(name);
  const Values a = from_bytes<Value>(left), b = from_bytes<Value>(right);
  std::vector<std::uint64_t> steps(a.size());
  for (std::size_t at = 0; at < steps.size(); ++at) {
    steps[at] = ulp_distance(round_to(a[at], type), round_to(b.at(at), type), type);
  }
  return to_bytes(steps);
}

std::string error_stats(const nb::bytes& got, const nb::bytes& reference, const std::string& name) {
  const ElementType type = type_of(name);
  return report::dump(check::to_json(
      check::error_stats(from_bytes<Value>(got), from_bytes<Value>(reference), type), type));
}

}  // namespace

void bind_numbers(nb::module_& module) {
  module.def("type_name", [](const std::string& name) { return traits(type_of(name)).name; });
  module.def("round_to", for_each<round_to>);
  module.def("ulp_size", for_each<ulp_size>);
  module.def("ulp_distance", distances);
  module.def("error_stats", error_stats);
  module.def("decode", [](const nb::bytes& bytes, const std::string& name) {
    return to_bytes(decode({type_of(name), from_bytes<std::uint8_t>(bytes)}));
  });
}

}  // namespace tilesim::python
