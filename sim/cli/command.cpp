#include "sim/cli/command.hpp"

#include <unistd.h>

#include <iostream>

#include "sim/report/text.hpp"
#include "sim/run/argument_text.hpp"

namespace tilesim::cli {
namespace {

constexpr unsigned most_stages = 64;

// kernel.cc,-DX=1,-DY
Source parse_source(std::string text) {
  Source source;
  for (std::size_t at; (at = text.rfind(",-D")) != std::string::npos; text.resize(at)) {
    source.defines.insert(source.defines.begin(), text.substr(at + 3));
  }
  source.path = text;
  return source;
}

}  // namespace

std::vector<Source> BuildFlags::parsed_sources() const {
  std::vector<Source> parsed(sources.size());
  std::ranges::transform(sources, parsed.begin(), parse_source);
  return parsed;
}

BuildRequest BuildFlags::request() const {
  BuildRequest request{parsed_sources(),
                       choose(aie_target_names, target, "--target"),
                       {entry},
                       defines,
                       {include_dirs.begin(), include_dirs.end()}};
  request.aie_api = aie_api;
  if (max_stages) request.max_stages = parse_count(*max_stages, "--max-stages", most_stages);
  if (request.max_stages == 0) throw BadRequest("--max-stages is at least 1");
  return request;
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
