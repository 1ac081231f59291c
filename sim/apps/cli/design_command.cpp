#include "sim/apps/cli/design_command.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <iostream>

#include "sim/aie/design/design_request.hpp"
#include "sim/aie/design/run/report.hpp"
#include "sim/apps/html/page.hpp"
#include "sim/base/argument_text.hpp"
#include "sim/base/scalars.hpp"
#include "sim/errors.hpp"

namespace tilesim::cli {
namespace {

// The sequence's types give the counts that a kernel's arguments must state.
std::string with_count(std::string text, const DesignParameter& wanted) {
  const std::size_t suffix = std::min(text.rfind(",type="), text.size());
  const ElementType type = suffix == text.size()
                               ? wanted.parameter.type.value_or(ElementType::uint8)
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
  return text;
}

// NAME=VALUE, or a value for each dispatch with commas between.
std::pair<std::string, std::vector<double>> parse_parameter(llvm::StringRef text) {
  const auto [name, list] = text.split('=');
  std::vector<double> values;
  for (const llvm::StringRef item : llvm::split(list, ',')) {
    const std::optional<Scalar> number = parse_number(item);
    if (!number) throw BadRequest("--parameter takes NAME=NUMBER, not '" + text.str() + "'");
    values.push_back(std::visit([](auto value) { return static_cast<double>(value); }, *number));
  }
  return {name.trim().str(), values};
}

}  // namespace

ExitStatus run_design(RunSession& session) {
  const RunFlags& flags = session.flags;
  const DesignRequest request = flags.build.design_request();
  const ArrayDesign design(request);
  design::check_has_instructions(request);
  DesignRun settings{.records_timeline = flags.trace || flags.html,
                     .output = &session.outputs.text()};
  if (flags.calls) settings.calls = parse_count(*flags.calls, "--calls", max_calls);
  for (const std::string& text : flags.parameters)
    settings.parameters.insert(parse_parameter(text));
  if (flags.max_cycles)
    settings.max_cycles = parse_count(*flags.max_cycles, "--max-cycles", UINT64_MAX);

  const std::vector<std::string>& texts = flags.steps.front().arguments;
  for (const DesignParameter& wanted : design.parameters_for(texts.size())) {
    const std::string& text = texts[settings.arguments.size()];
    Parameter parameter = wanted.parameter;
    if (!parameter.type) parameter.type = infer_parameter(text).parameter.type;
    settings.arguments.push_back(session.next_argument(
        wanted.bytes == 0 ? text : with_count(text, wanted), parameter, settings.calls));
  }

  DesignResult result = design.run(std::move(settings));
  session.policy.apply(result.findings, result.stopped);
  std::cerr << result.warnings;
  for (const std::string& note : result.notes) std::cerr << note << '\n';
  const ExitStatus status = session.finish(result.outputs, result.findings,
                                           {[&] { return report::to_json(result); },
                                            [&] { return html::design_page(request.path, result); },
                                            [&] { return report::timeline(result); }});
  session.outputs.text() << report::summary(result);
  return status;
}

}  // namespace tilesim::cli
