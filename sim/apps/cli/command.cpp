#include "sim/apps/cli/command.hpp"

#include <unistd.h>

#include <iostream>

#include "sim/aie/binary/read_objects.hpp"
#include "sim/aie/design/design_request.hpp"
#include "sim/base/scalars.hpp"
#include "sim/base/source_text.hpp"
#include "sim/report/text.hpp"
#include "sim/run/run.hpp"

namespace tilesim::cli {
namespace {

constexpr unsigned most_stages = 64;

}  // namespace

std::vector<Source> BuildFlags::parsed_sources() const {
  std::vector<Source> parsed(sources.size());
  std::ranges::transform(sources, parsed.begin(), parse_source);
  return parsed;
}

std::optional<aie::Architecture> BuildFlags::target_of_objects() const {
  return binary::target_among(parsed_sources());
}

BuildRequest BuildFlags::request() const {
  const std::optional<aie::Architecture> chip =
      target.empty() ? target_of_objects() : choose(aie_target_names, target, "--target");
  if (!chip && !has_design()) throw BadRequest("--target is required");
  BuildRequest request{parsed_sources(),
                       chip.value_or(aie::Architecture::aie2p),
                       {entry},
                       defines,
                       {include_dirs.begin(), include_dirs.end()}};
  request.aie_api = aie_api;
  request.forced_includes = {forced_includes.begin(), forced_includes.end()};
  if (max_stages) request.max_stages = parse_count(*max_stages, "--max-stages", most_stages);
  if (request.max_stages == 0) throw BadRequest("--max-stages is at least 1");
  return request;
}

bool BuildFlags::has_design() const {
  return std::ranges::any_of(parsed_sources(), design::is_of_a_design);
}

DesignRequest BuildFlags::design_request() const {
  DesignRequest design = design::request_among(request());
  if (!target.empty()) design.target = design.kernels.target;
  design.device = device;
  design.sequence = sequence;
  return design;
}

std::uint32_t BuildFlags::stack_bytes() const {
  return stack ? parse_count(*stack, "--stack", UINT32_MAX) : RunRequest().stack_bytes;
}

FindingPolicy PolicyFlags::added_to(FindingPolicy policy) const {
  for (const std::string& ids : allowed) policy.allow(ids);
  policy.warnings_are_errors |= werror;
  return policy;
}

void print_findings(const std::vector<Finding>& findings) {
  const bool in_colour = isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  std::cerr << report::to_text(findings, in_colour);
}

}  // namespace tilesim::cli
