#include "sim/cli/design_command.hpp"

#include <fmt/format.h>

#include <iostream>

#include "sim/design/report.hpp"
#include "sim/errors.hpp"
#include "sim/html/run_pages.hpp"
#include "sim/run/argument_text.hpp"

namespace tilesim::cli {
namespace {

bool is_mlir(const Source& source) { return same_name(source.path.extension().string(), ".mlir"); }

DesignRequest design_request(const RunFlags& flags) {
  BuildFlags build = flags.build;
  if (build.target.empty()) build.target = "aie2";  // The design's own takes its place.
  DesignRequest request{
      .path = {}, .device = flags.device, .sequence = flags.sequence, .kernels = build.request()};
  if (!flags.build.target.empty()) request.target = request.kernels.target;
  std::vector<Source>& sources = request.kernels.sources;
  request.path = std::ranges::find_if(sources, is_mlir)->path;
  if (std::erase_if(sources, is_mlir) > 1) throw BadRequest("a run takes one .mlir file");
  return request;
}

// The sequence's types give the counts that a kernel's arguments must state.
ParsedArgument parse_design_argument(std::string text, const DesignParameter& wanted,
                                     std::uint64_t seed) {
  const std::size_t suffix = std::min(text.rfind(",type="), text.size());
  const ElementType type = suffix == text.size() ? *wanted.parameter.type
                                                 : parse_type(text.substr(suffix + 6), "the type");
  const std::string count = fmt::format(":{}", wanted.bytes / traits(type).bytes);
  const std::size_t colon = text.find(':');
  if (colon < suffix) {
    const std::size_t end = std::min(text.find(':', colon + 1), suffix);
    const std::string role = text.substr(0, colon);
    const std::string source = text.substr(colon + 1, end - colon - 1);
    const bool is_generated = same_name(source, "zeros") || same_name(source, "random");
    const auto colons = std::ranges::count(text, ':');
    if (same_name(role, "out") ? colons == 1
                               : is_generated && colons == (same_name(role, "inout") ? 2 : 1))
      text.insert(end, count);
  }
  return parse_argument(text, wanted.parameter, 1, seed);
}

ExitStatus simulate(const RunFlags& flags, Outputs& outputs) {
  const FindingPolicy policy = flags.policy.added_to();
  const DesignRequest request = design_request(flags);
  const ArrayDesign design(request);
  DesignRun settings{.records_timeline = flags.trace || flags.html, .output = &outputs.text()};
  if (flags.max_cycles)
    settings.max_cycles = parse_count(*flags.max_cycles, "--max-cycles", UINT64_MAX);
  const std::uint64_t seed = parse_count(flags.seed.value_or("0"), "--seed", UINT64_MAX);

  design.check_argument_count(flags.arguments.front().size());
  std::map<std::size_t, std::filesystem::path> files;
  for (const std::string& text : flags.arguments.front()) {
    const std::size_t index = settings.arguments.size();
    ParsedArgument parsed =
        parse_design_argument(text, design.parameters()[index], argument_seed(seed, index));
    settings.arguments.push_back(std::move(parsed.argument));
    if (parsed.output) outputs.add_array(files[index] = *parsed.output, inout_file(text));
  }

  DesignResult result = design.run(settings);
  outputs.check();
  policy.apply(result.findings, result.stopped);
  for (const auto& [index, file] : files) save_array(file, result.outputs.at(index));
  write_output(flags.json, report::to_json(result));
  if (flags.trace) write_output(flags.trace, report::timeline(result));
  if (flags.html) write_output(flags.html, html::design_page(request.path, result));
  std::cerr << result.warnings;
  for (const std::string& note : result.notes) std::cerr << note << '\n';
  print_findings(result.findings);
  outputs.text() << report::summary(result);
  return result.error_count() == 0 ? all_well : found_errors;
}

}  // namespace

bool is_design(const BuildFlags& flags) {
  return std::ranges::any_of(flags.parsed_sources(), is_mlir);
}

ExitStatus run_design(const RunFlags& flags) {
  Outputs outputs({flags.json, flags.html, flags.trace});
  try {
    return simulate(flags, outputs);
  } catch (const CannotBuild& error) {
    report_failure(flags, error.what());
    throw;
  }
}

}  // namespace tilesim::cli
