#include "sim/cli/run_command.hpp"

#include <fmt/format.h>

#include <iostream>

#include "sim/data/files.hpp"
#include "sim/errors.hpp"
#include "sim/report/json.hpp"
#include "sim/report/text.hpp"
#include "sim/run/argument_text.hpp"

namespace tilesim::cli {
namespace {

constexpr std::array<std::pair<std::string_view, aie::Architecture>, 4> target_names{{
    {"aie2", aie::Architecture::aie2},
    {"npu1", aie::Architecture::aie2},
    {"aie2p", aie::Architecture::aie2p},
    {"npu2", aie::Architecture::aie2p},
}};

template <class Names>
auto choose(const Names& names, const std::string& typed, std::string_view flag) {
  std::string spelling = typed;
  for (char& c : spelling) c = c == '-' ? '_' : std::tolower(static_cast<unsigned char>(c));
  std::vector<std::string_view> known;
  for (const auto& [name, value] : names) {
    if (name == spelling) return value;
    known.push_back(name);
  }
  throw BadRequest(fmt::format("{} is one of {}, not '{}'", flag, fmt::join(known, ", "), typed));
}

// kernel.cc,-DX=1,-DY
Source parse_source(std::string text) {
  Source source;
  for (std::size_t at; (at = text.rfind(",-D")) != std::string::npos; text.resize(at)) {
    source.defines.insert(source.defines.begin(), text.substr(at + 3));
  }
  source.path = text;
  return source;
}

BuildRequest build_request(const RunFlags& flags) {
  BuildRequest request{{},
                       choose(target_names, flags.target, "--target"),
                       {},
                       flags.defines,
                       {flags.include_dirs.begin(), flags.include_dirs.end()}};
  for (const std::string& source : flags.sources) request.sources.push_back(parse_source(source));
  for (const RunFlags::Call& step : flags.steps) request.entries.push_back(step.entry);
  return request;
}

RunRequest core_settings(const RunFlags& flags) {
  RunRequest request;
  if (flags.calls) request.calls = parse_count(*flags.calls, "--calls", RunRequest::max_calls);
  if (flags.stack) request.stack_bytes = parse_count(*flags.stack, "--stack", UINT32_MAX);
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
                                                       RunRequest& request) {
  const std::uint64_t seed = parse_count(flags.seed.value_or("0"), "--seed", UINT64_MAX);
  std::map<std::size_t, std::filesystem::path> files;
  std::size_t index = 0;
  for (const RunFlags::Call& call : flags.steps) {
    Step& step = request.steps.emplace_back(request.steps.size());
    const Signature& entry = kernel.entries()[step.entry];
    check_argument_count(entry, call.arguments.size());
    for (const std::string& text : call.arguments) {
      // An odd multiplier keeps one seed's arguments apart from the next seed's.
      ParsedArgument parsed = parse_argument(text, entry.parameters[step.arguments.size()],
                                             request.calls, seed * 0x9E3779B97F4A7C15 + index);
      step.arguments.push_back(std::move(parsed.argument));
      if (parsed.output) files[index] = *parsed.output;
      ++index;
    }
  }
  return files;
}

void write_json(const RunFlags& flags, const std::string& json) {
  if (flags.json == "-") {
    std::cout << json;
  } else if (flags.json) {
    replace_file(*flags.json, json);
  }
}

Kernel build(const RunFlags& flags) {
  try {
    return Kernel(build_request(flags));
  } catch (const CannotBuild& error) {
    write_json(flags, report::failure_json(error.what()));
    throw;
  }
}

}  // namespace

ExitStatus run_command(const RunFlags& flags) {
  std::vector<std::filesystem::path> to_write;
  if (flags.json && flags.json != "-") to_write.emplace_back(*flags.json);
  check_writable(to_write);
  std::ostream& output = flags.json == "-" ? std::cerr : std::cout;
  RunRequest request = core_settings(flags);
  request.output = &output;

  const Kernel kernel = build(flags);
  std::cerr << kernel.warnings();
  const auto files = add_steps(flags, kernel, request);
  for (const auto& [index, file] : files) to_write.push_back(file);
  check_writable(to_write);

  const RunResult result = run(kernel, request);
  for (const auto& [index, file] : files) save_array(file, result.outputs.at(index));
  write_json(flags, report::to_json(kernel, result));
  for (const Finding& finding : result.findings) std::cerr << report::to_text(finding);
  output << report::summary(kernel, result);
  return result.error_count() == 0 ? all_well : found_errors;
}

}  // namespace tilesim::cli
