#include "sim/check/contract/design_keys.hpp"

#include "sim/aie/design/design_request.hpp"
#include "sim/base/source_text.hpp"

namespace tilesim::check {
namespace {

std::map<std::string, std::vector<double>> read_parameters(const Setting& given) {
  std::map<std::string, std::vector<double>> parameters;
  for (const Setting& parameter : given.table()) {
    std::ranges::transform(parameter.list(), std::back_inserter(parameters[parameter.key]),
                           &Setting::number);
  }
  return parameters;
}

void refuse_keys_of_kernels(const CaseTables& tables, const Case& one) {
  tables.refuse({"entry", "first", "last", "setup", "initializers", "rounding", "saturation",
                 "stack_bytes", "operators"},
                "has no use in a design, whose cores say what they call and how");
  for (const ArgumentSpec& spec : one.arguments) {
    if (!spec.bank && !spec.alignment && !spec.byte_offset && spec.same.empty()) continue;
    throw BadRequest(to_string(spec.place) + ": '" + spec.name +
                     "' is a host buffer of its own, with no bank, alignment, offset or 'same'");
  }
}

}  // namespace

void read_design(const CaseTables& tables, Case& one, std::vector<std::string>& targets) {
  if (std::ranges::none_of(one.sources, design::is_of_a_design)) {
    tables.refuse({"device", "sequence", "parameters"}, "is for a source that is a .mlir design");
    return;
  }
  refuse_keys_of_kernels(tables, one);
  std::ranges::stable_partition(one.sources, design::is_of_a_design);
  DesignCase& design = one.design.emplace();
  if (const Setting* given = tables.find("device")) design.device = given->text();
  if (const Setting* given = tables.find("sequence")) design.sequence = given->text();
  if (const Setting* given = tables.find("parameters")) design.parameters = read_parameters(*given);

  DesignRequest request =
      blame(tables.find("source")->place, [&] { return design::request_among({one.sources}); });
  request.device = design.device;
  if (const Setting* given = tables.find("targets")) {
    for (const Setting& target : given->list()) std::ignore = target.choice(aie_target_names);
  } else if (const auto own = design::own_target(request)) {
    targets = {std::string(name(*own))};
  }
}

}  // namespace tilesim::check
