#include "sim/check/starter.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/check/subject/reference.hpp"
#include "sim/errors.hpp"

namespace tilesim::check {
namespace {

namespace fs = std::filesystem;

constexpr unsigned guessed_count = 1024;

// A JSON string is a TOML one.
std::string quoted(const std::string& text) {
  try {
    return nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    throw BadRequest("a contract cannot hold '" + text + "', which is not UTF-8");
  }
}

// The buffers that are not const. Where none is const, the last alone.
std::vector<bool> guess_outputs(const std::vector<Parameter>& parameters) {
  const auto is_const = [](const Parameter& one) {
    return one.is_buffer && one.declaration.starts_with("const ");
  };
  const bool says_so = std::ranges::any_of(parameters, is_const);
  std::vector<bool> outputs(parameters.size());
  for (std::size_t index = parameters.size(); index-- != 0;) {
    outputs[index] = parameters[index].is_buffer && !is_const(parameters[index]);
    if (outputs[index] && !says_so) break;
  }
  return outputs;
}

std::string argument_keys(const Parameter& parameter, bool is_output) {
  if (!parameter.is_buffer) {
    const bool is_size =
        parameter.type && !is_floating(*parameter.type) && traits(*parameter.type).bytes >= 4;
    return fmt::format("role = \"param\", value = {}", is_size ? guessed_count : 1);
  }
  return fmt::format("role = \"{}\", count = {}{}", is_output ? "out" : "in", guessed_count,
                     parameter.type ? "" : ", type = \"uint8\"");
}

std::string build_keys(const BuildRequest& request, const fs::path& folder) {
  const auto from_here = [&](const fs::path& path) { return quoted(fs::proximate(path, folder)); };
  std::vector<std::string> sources, dirs, headers, defines = request.defines;
  for (const Source& source : request.sources) {
    if (!source.prefix.empty()) throw BadRequest("a contract's sources take no ,prefix=");
    sources.push_back(from_here(source.path));
    defines.insert(defines.end(), source.defines.begin(), source.defines.end());
  }
  std::ranges::transform(request.include_dirs, std::back_inserter(dirs), from_here);
  std::string keys = fmt::format("source = [{}]\n", fmt::join(sources, ", "));
  if (!dirs.empty()) keys += fmt::format("include_dirs = [{}]\n", fmt::join(dirs, ", "));
  std::ranges::transform(request.forced_includes, std::back_inserter(headers), from_here);
  if (!headers.empty()) keys += fmt::format("forced_includes = [{}]\n", fmt::join(headers, ", "));
  if (request.aie_api) keys += fmt::format("aie_api = {}\n", from_here(*request.aie_api));
  std::map<std::string, std::string> macros;
  for (const std::string& define : defines) {
    const std::size_t split = define.find('=');
    macros[define.substr(0, split)] = split == std::string::npos ? "1" : define.substr(split + 1);
  }
  for (const auto& [macro, value] : macros) {
    keys += fmt::format("defines.{} = {}\n", quoted(macro), quoted(value));
  }
  return keys;
}

}  // namespace

Starter starter_for(const BuildRequest& request, bool keeps_target) {
  const Kernel kernel(request);
  const Signature& entry = kernel.entries().front();
  const fs::path& source = request.sources.front().path;
  const std::string stem = request.entries.front().empty() ? source.stem().string() : entry.name;
  const fs::path folder = source.parent_path();
  Starter starter{folder / (stem + ".toml"), folder / (stem + "_reference.cpp"), "", ""};

  const std::vector<bool> outputs = guess_outputs(entry.parameters);
  std::string arguments;
  std::vector<std::string> declarations;
  for (const Parameter& parameter : entry.parameters) {
    const std::size_t index = declarations.size();
    const std::string name = parameter.name.empty() ? fmt::format("arg{}", index) : parameter.name;
    arguments += fmt::format("  {{ name = {}, {} }},\n", quoted(name),
                             argument_keys(parameter, outputs[index]));
    declarations.push_back(reference_parameter(name, parameter.type.value_or(ElementType::uint8),
                                               parameter.is_buffer, outputs[index]));
  }
  starter.contract = fmt::format(
      "{}entry = {}\ntargets = [{}]\nreference = {}\n"
      "# rounding = \"conv_even\"   # If the design sets a mode. After reset it is floor.\n"
      "# tolerance = {{ ulps = 1 }}  # The default is exact for integers, and 1.8% for "
      "bfloat16.\n\n"
      "# The roles, counts and values are guesses.\narg = [\n{}]\n",
      build_keys(request, fs::absolute(source).parent_path()), quoted(entry.name),
      keeps_target ? quoted(std::string(name(request.target))) : R"("aie2", "aie2p")",
      quoted(starter.reference_path.filename()), arguments);
  starter.reference = fmt::format(
      "// What one call of {} must compute. Eigen is on the include path.\n#include <cstdint>\n\n"
      "extern \"C\" void reference({}) {{\n#error Write the outputs here, and delete this "
      "line.\n}}\n",
      entry.name, fmt::join(declarations, ", "));
  return starter;
}

}  // namespace tilesim::check
