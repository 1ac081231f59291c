#include "sim/check/contract/contract.hpp"

#include <fmt/format.h>

#include "sim/aie/binary/read_objects.hpp"
#include "sim/base/source_text.hpp"
#include "sim/check/contract/keys.hpp"
#include "sim/errors.hpp"

namespace tilesim::check {
namespace {

namespace fs = std::filesystem;

// Upstream's form, less the types, which only the compiler knows, and with the target.
std::string name_of(const Case& one) {
  const auto main = std::ranges::min_element(one.arguments, {}, [](const ArgumentSpec& spec) {
    return std::tuple(spec.phase != Step::Phase::each, spec.role != Role::in,
                      !is_output(spec.role));
  });
  std::string name = one.entry.empty() ? one.sources.front().path.stem().string() : one.entry;
  if (one.riscv && one.riscv->op) name = one.riscv->op->symbol();
  if (one.design) {
    if (!one.design->sequence.empty()) name += '/' + one.design->sequence;
    name += fmt::format("/x{}", one.calls);
  } else if (main != one.arguments.end() && main->count && main->role != Role::param) {
    name += fmt::format("/{}x{}", *main->count, one.calls);
  }
  for (const auto& [macro, value] : one.defines) name += fmt::format("/{}={}", macro, value);
  for (std::size_t index = 0; index < one.arguments.size(); ++index) {
    const std::uint32_t offset = one.arguments[index].byte_offset.value_or(0);
    if (offset != 0) name += fmt::format("/arg{}@{}", index, offset);
  }
  if (one.riscv) name += fmt::format("/T={}", one.riscv->machine.unit.tile);
  if (!one.tag.empty()) name += '/' + one.tag;
  return name + '/' + one.target;
}

void name_apart(std::vector<Case>& cases) {
  std::map<std::string, unsigned> seen;
  for (Case& one : cases) {
    one.name = name_of(one);
    if (const unsigned repeat = ++seen[one.name]; repeat > 1)
      one.name += fmt::format("/{}", repeat);
  }
}

fs::path object_name(const Source& source) {
  return source.object.empty() ? source.path.filename().replace_extension(".o")
                               : fs::path(source.object);
}

// It stands for the source of its name, or else for all of a kernel's.
Case with_object(Case current, const fs::path& object) {
  if (!is_machine_code({.path = object}) || current.riscv) {
    throw BadRequest(fmt::format(
        "the baseline '{}' is neither a folder nor an AI Engine's machine code", object.string()));
  }
  const auto own = std::ranges::find_if(current.sources, [&](const Source& source) {
    return !is_mlir(source) && object_name(source).stem() == object.stem();
  });
  if (own != current.sources.end()) {
    *own = {.path = object};
  } else if (current.design) {
    throw BadRequest(fmt::format("{}: no source has the name of '{}'", to_string(current.place),
                                 object.string()));
  } else {
    current.sources = {{.path = object}};
  }
  return current;
}

}  // namespace

std::vector<Case> load_contract(const fs::path& path) { return load_contract(load_settings(path)); }

std::vector<Case> load_contract(const Setting& contract) {
  std::vector<Case> cases = read_cases(contract);
  name_apart(cases);
  return cases;
}

std::vector<Case> select_cases(std::vector<Case> cases, const std::string& name) {
  std::string all;
  for (const Case& one : cases) all += "\n  " + one.name;
  const bool is_whole = std::ranges::count(cases, name, &Case::name) != 0;
  std::erase_if(cases, [&](const Case& one) {
    return is_whole ? one.name != name : one.name.find(name) == std::string::npos;
  });
  if (cases.empty()) throw BadRequest("no case has '" + name + "' in its name. There are:" + all);
  return cases;
}

bool is_machine_code(const Source& source) { return binary::is_machine_code(source.path, ""); }

bool has_machine_code(const Case& one) {
  return !one.riscv && std::ranges::any_of(one.sources, is_machine_code);
}

Case with_sources_from(Case current, const fs::path& folder) {
  if (std::error_code ignored; fs::is_regular_file(folder, ignored))
    return with_object(std::move(current), folder);
  const fs::path home = fs::absolute(current.place.file).parent_path().lexically_normal();
  const auto relative = [&](const fs::path& path) {
    return fs::absolute(path).lexically_normal().lexically_relative(home);
  };
  const auto moved = [&](const fs::path& path) { return folder / relative(path); };
  for (Source& each : current.sources) {
    fs::path& source = each.path;
    const bool is_shared = *relative(source).begin() == "..";
    if (std::error_code ignored; fs::exists(moved(source), ignored)) {
      source = moved(source);
    } else if (const fs::path object = moved(source).replace_filename(object_name(each));
               !current.riscv && !is_mlir(each) && fs::exists(object, ignored)) {
      each = {.path = object};  // Its macros and its prefix are built in.
    } else if (!is_shared) {
      throw BadRequest(fmt::format("the baseline has no '{}'; '{}' stands in for the folder of {}",
                                   moved(source).string(), folder.string(), current.place.file));
    }
  }
  // Headers that the baseline does not bring are the same in both arms.
  for (fs::path& header : current.forced_includes) {
    if (std::error_code ignored; fs::exists(moved(header), ignored)) header = moved(header);
  }
  std::vector<fs::path> dirs(current.include_dirs.size());
  std::ranges::transform(current.include_dirs, dirs.begin(), moved);
  current.include_dirs.insert(current.include_dirs.begin(), dirs.begin(), dirs.end());
  return current;
}

}  // namespace tilesim::check
