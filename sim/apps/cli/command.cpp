#include "sim/apps/cli/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "sim/base/scalars.hpp"
#include "sim/report/text.hpp"
#include "sim/run/run.hpp"

namespace tilesim::cli {
namespace {

constexpr unsigned most_stages = 64;

// kernel.cc,-DX=1,-DY,object=k.o,prefix=a_. Other commas belong to a macro or to the file's name.
Source parse_source(std::string text) {
  Source source;
  for (std::size_t at = text.size(); at-- > 0;) {
    if (text[at] != ',') continue;
    const std::string option = text.substr(at + 1);
    const std::string key = option.substr(0, option.find('='));
    if (option.starts_with("-D")) {
      source.defines.insert(source.defines.begin(), option.substr(2));
    } else if (key != option && (same_name(key, "object") || same_name(key, "prefix"))) {
      std::string& value = same_name(key, "object") ? source.object : source.prefix;
      if (!value.empty() || option.size() == key.size() + 1)
        throw BadRequest(fmt::format("give ,{}= one value, in '{}'", key, text));
      value = option.substr(key.size() + 1);
    } else {
      continue;
    }
    text.resize(at);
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
  request.forced_includes = {forced_includes.begin(), forced_includes.end()};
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
