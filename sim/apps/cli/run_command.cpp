#include "sim/apps/cli/run_command.hpp"

#include <iostream>

#include "sim/aie/kernel/report.hpp"
#include "sim/apps/cli/design_command.hpp"
#include "sim/apps/cli/riscv_command.hpp"
#include "sim/apps/html/page.hpp"
#include "sim/base/argument_text.hpp"
#include "sim/base/buffer_roles.hpp"
#include "sim/base/inputs.hpp"

namespace tilesim::cli {
namespace {

RunRequest core_settings(const RunFlags& flags) {
  RunRequest request;
  if (flags.calls) request.calls = parse_count(*flags.calls, "--calls", max_calls);
  request.stack_bytes = flags.build.stack_bytes();
  if (flags.max_cycles)
    request.max_cycles = parse_count(*flags.max_cycles, "--max-cycles", UINT64_MAX);
  if (flags.rounding) request.rounding = choose(aie::rounding_names, *flags.rounding, "--rounding");
  if (flags.saturation) {
    request.saturation = choose(aie::saturation_names, *flags.saturation, "--saturation");
  }
  return request;
}

// A failed build writes its reports before most of these have been read.
void note_named_inputs(const RunFlags& flags) {
  for (const Source& source : flags.build.parsed_sources()) note_input(source.path);
  for (const StepFlags& step : flags.steps) {
    for (const std::string& text : step.arguments) note_input(input_file(text).value_or(""));
  }
}

ExitStatus run_kernel(RunSession& session) {
  const RunFlags& flags = session.flags;
  RunRequest request = core_settings(flags);
  request.output = &session.outputs.text();
  BuildRequest build = flags.build.request();
  for (const auto& [name, phase, texts] : flags.steps) {
    request.steps.push_back({name ? build.entries.size() : 0, {}, phase});
    if (name) build.entries.push_back(*name);
  }
  const Kernel kernel(build);
  std::cerr << kernel.warnings();

  for (auto typed = flags.steps.begin();
       auto& [entry, arguments, phase, scalar_types] : request.steps) {
    const Signature& signature = kernel.entries()[entry];
    const std::vector<std::string>& texts = typed++->arguments;
    if (!signature.is_machine_code) check_argument_count(signature, texts.size());
    for (const std::string& typed_text : texts) {
      const auto [text, parameter] =
          signature.is_machine_code
              ? infer_parameter(typed_text)
              : UntypedArgument{typed_text, signature.parameters[arguments.size()]};
      if (!parameter.is_buffer && parameter.type) scalar_types[arguments.size()] = *parameter.type;
      arguments.push_back(
          session.next_argument(text, parameter, times_called(phase, request.calls)));
    }
  }
  session.outputs.check();

  RunResult result = run(kernel, request);
  session.policy.apply(result.findings, result.stopped, kernel.files());
  const ExitStatus status =
      session.finish(result.outputs, result.findings,
                     {[&] { return report::to_json(kernel, result); },
                      [&] { return html::kernel_page(kernel, request, result); },
                      [&] { return report::timeline(kernel, result); }});
  session.outputs.text() << report::summary(kernel, result);
  return status;
}

}  // namespace

ExitStatus run_command(const RunFlags& flags) {
  note_named_inputs(flags);
  RunSession session(flags);
  try {
    if (flags.build.has_design()) return run_design(session);
    return is_for_riscv(flags.build) ? run_riscv(session) : run_kernel(session);
  } catch (const CannotBuild& error) {
    session.finish({}, {},
                   {[&] { return report::failure_json(error.what()); },
                    [&] { return html::failure_page(error.what()); }});
    throw;
  }
}

}  // namespace tilesim::cli
