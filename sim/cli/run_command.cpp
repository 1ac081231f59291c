#include "sim/cli/run_command.hpp"

#include <iostream>

#include "sim/cli/design_command.hpp"
#include "sim/data/inputs.hpp"
#include "sim/errors.hpp"
#include "sim/html/run_pages.hpp"
#include "sim/report/json.hpp"
#include "sim/report/text.hpp"
#include "sim/report/timeline.hpp"
#include "sim/run/argument_text.hpp"

namespace tilesim::cli {
namespace {

RunRequest core_settings(const RunFlags& flags) {
  RunRequest request;
  if (flags.calls) request.calls = parse_count(*flags.calls, "--calls", RunRequest::max_calls);
  request.stack_bytes = flags.build.stack_bytes();
  if (flags.max_cycles)
    request.max_cycles = parse_count(*flags.max_cycles, "--max-cycles", UINT64_MAX);
  if (flags.rounding) request.rounding = choose(aie::rounding_names, *flags.rounding, "--rounding");
  if (flags.saturation) {
    request.saturation = choose(aie::saturation_names, *flags.saturation, "--saturation");
  }
  return request;
}

// Adds the steps to the request. Returns the file of each output, by argument index.
std::map<std::size_t, std::filesystem::path> add_steps(const RunFlags& flags, const Kernel& kernel,
                                                       RunRequest& request, Outputs& outputs) {
  const std::uint64_t seed = parse_count(flags.seed.value_or("0"), "--seed", UINT64_MAX);
  std::map<std::size_t, std::filesystem::path> files;
  std::size_t index = 0;
  for (const std::vector<std::string>& arguments : flags.arguments) {
    Step& step = request.steps.emplace_back(request.steps.size());
    const Signature& entry = kernel.entries()[step.entry];
    check_argument_count(entry, arguments.size());
    for (const std::string& text : arguments) {
      ParsedArgument parsed = parse_argument(text, entry.parameters[step.arguments.size()],
                                             request.calls, argument_seed(seed, index));
      step.arguments.push_back(std::move(parsed.argument));
      if (parsed.output) outputs.add_array(files[index] = *parsed.output, inout_file(text));
      ++index;
    }
  }
  return files;
}

// A failed build writes its reports before most of these have been read.
void note_named_inputs(const RunFlags& flags) {
  for (const Source& source : flags.build.parsed_sources()) note_input(source.path);
  for (const std::vector<std::string>& arguments : flags.arguments) {
    for (const std::string& text : arguments) note_input(input_file(text).value_or(""));
  }
}

Kernel build(const RunFlags& flags) {
  BuildRequest request = flags.build.request();
  request.entries.insert(request.entries.end(), flags.later_entries.begin(),
                         flags.later_entries.end());
  try {
    return Kernel(request);
  } catch (const CannotBuild& error) {
    report_failure(flags, error.what());
    throw;
  }
}

}  // namespace

void report_failure(const RunFlags& flags, const std::string& message) {
  Outputs({flags.json, flags.html}).check();
  write_output(flags.json, report::failure_json(message));
  if (flags.html) write_output(flags.html, html::failure_page(message));
}

ExitStatus run_command(const RunFlags& flags) {
  note_named_inputs(flags);
  if (is_design(flags.build)) return run_design(flags);
  if (is_for_riscv(flags.build)) return run_riscv(flags);
  Outputs outputs({flags.json, flags.html, flags.trace});
  std::ostream& output = outputs.text();
  RunRequest request = core_settings(flags);
  request.output = &output;
  const FindingPolicy policy = flags.policy.added_to();

  const Kernel kernel = build(flags);
  std::cerr << kernel.warnings();
  const auto files = add_steps(flags, kernel, request, outputs);
  outputs.check();

  RunResult result = run(kernel, request);
  policy.apply(result.findings, result.stopped, kernel.files());
  for (const auto& [index, file] : files) save_array(file, result.outputs.at(index));
  write_output(flags.json, report::to_json(kernel, result));
  if (flags.trace) write_output(flags.trace, report::timeline(kernel, result));
  if (flags.html) write_output(flags.html, html::kernel_page(kernel, request, result));
  print_findings(result.findings);
  output << report::summary(kernel, result);
  return result.error_count() == 0 ? all_well : found_errors;
}

}  // namespace tilesim::cli
