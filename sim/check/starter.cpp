#include "sim/check/starter.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "sim/base/source_text.hpp"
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

// A design's sequence gives the counts.
std::string argument_keys(const Parameter& parameter, bool is_output, bool is_design) {
  if (!parameter.is_buffer) {
    const bool is_size =
        parameter.type && !is_floating(*parameter.type) && traits(*parameter.type).bytes >= 4;
    return fmt::format("role = \"param\", value = {}", is_size && !is_design ? guessed_count : 1);
  }
  return fmt::format("role = \"{}\"{}{}", is_output ? "out" : "in",
                     is_design ? "" : fmt::format(", count = {}", guessed_count),
                     parameter.type ? "" : ", type = \"uint8\"");
}

std::string build_keys(const BuildRequest& request, const fs::path& folder) {
  const auto from_here = [&](const fs::path& path) { return quoted(fs::proximate(path, folder)); };
  std::vector<std::string> sources, dirs, headers, defines = request.defines;
  for (Source source : request.sources) {
    // A lone source's macros are for the reference too.
    if (request.sources.size() == 1)
      std::ranges::move(std::exchange(source.defines, {}), std::back_inserter(defines));
    source.path = fs::proximate(source.path, folder);
    sources.push_back(quoted(to_string(source)));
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

// As C spells a name. MLIR's begin with '%', and may be numbers.
std::string name_of(const Parameter& parameter, std::size_t index) {
  const std::string name = parameter.name.substr(parameter.name.starts_with('%') ? 1 : 0);
  const bool is_plain = !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
                        name.find_first_of(".-$") == std::string::npos;
  return is_plain ? name : fmt::format("arg{}", index);
}

// What a starter is written around.
struct Outline {
  Signature entry;
  fs::path stem;  // Of the two files, with their folder.
  bool is_design;
  std::string keys, advice, call;
};

Starter starter_from(const Outline& outline, const BuildRequest& request) {
  const auto& [entry, stem, is_design, keys, advice, call] = outline;
  Starter starter{stem.string() + ".toml", stem.string() + "_reference.cpp", "", ""};
  const std::vector<bool> outputs = guess_outputs(entry.parameters);
  std::string arguments;
  std::vector<std::string> declarations;
  for (const Parameter& parameter : entry.parameters) {
    const std::size_t index = declarations.size();
    const std::string name = name_of(parameter, index);
    arguments += fmt::format("  {{ name = {}, {} }},\n", quoted(name),
                             argument_keys(parameter, outputs[index], is_design));
    declarations.push_back(reference_parameter(name, parameter.type.value_or(ElementType::uint8),
                                               parameter.is_buffer, outputs[index]));
  }
  starter.contract = fmt::format(
      "{}{}reference = {}\n{}"
      "# tolerance = {{ ulps = 1 }}  # The default is exact for integers, and 1.8% for "
      "bfloat16.\n\n"
      "# The roles{} and values are guesses.\narg = [\n{}]\n",
      build_keys(request, fs::absolute(stem).parent_path()), keys,
      quoted(starter.reference_path.filename()), advice, is_design ? "" : ", counts", arguments);
  starter.reference = fmt::format(
      "// What one {} must compute. Eigen is on the include path.\n#include <cstdint>\n\n"
      "extern \"C\" void reference({}) {{\n#error Write the outputs here, and delete this "
      "line.\n}}\n",
      call, fmt::join(declarations, ", "));
  return starter;
}

std::string text_key(const char* key, std::string_view value) {
  return value.empty() ? "" : fmt::format("{} = {}\n", key, quoted(std::string(value)));
}

}  // namespace

Starter starter_for(const BuildRequest& request, bool keeps_target) {
  const Kernel kernel(request);
  const Signature& entry = kernel.entries().front();
  if (entry.is_machine_code)
    throw BadRequest(
        "machine code does not say what it takes; start from its source, or write the contract by "
        "hand");
  const fs::path& source = request.sources.front().path;
  const std::string targets =
      keeps_target ? quoted(std::string(name(request.target))) : R"("aie2", "aie2p")";
  return starter_from(
      {entry,
       source.parent_path() /
           (request.entries.front().empty() ? source.stem().string() : entry.name),
       false, fmt::format("{}targets = [{}]\n", text_key("entry", entry.name), targets),
       "# rounding = \"conv_even\"   # If the design sets a mode. After reset it is floor.\n",
       "call of " + entry.name},
      request);
}

Starter starter_for(const DesignRequest& request) {
  const ArrayDesign design(request);
  BuildRequest all = request.kernels;
  all.sources.insert(all.sources.begin(), {request.path});
  return starter_from(
      {design.sequence(), fs::path(request.path).replace_extension(), true,
       text_key("device", request.device) + text_key("sequence", request.sequence) +
           text_key("targets", request.target ? name(*request.target) : ""),
       "calls = 2  # A second dispatch shows any state that the first one left.\n", "dispatch"},
      all);
}

}  // namespace tilesim::check
