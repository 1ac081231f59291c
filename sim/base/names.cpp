#include "sim/base/names.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace tilesim {
namespace {

std::string plain(llvm::StringRef typed) {
  std::string name = typed.trim().lower();
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) { return plain(a) == plain(b); }

std::string suggest(std::string_view typed, std::span<const std::string_view> known) {
  const auto distance = [&](llvm::StringRef name) { return name.edit_distance_insensitive(typed); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= (typed.size() + 2) / 3) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return fmt::format("there are: {}", fmt::join(known, ", "));
}

void reject_name(std::string_view typed, std::span<const std::string_view> known,
                 std::string_view what) {
  const std::string hint = suggest(typed, known);
  throw BadRequest(fmt::format("{} is one of {}, not '{}'{}", what, fmt::join(known, ", "), typed,
                               hint.ends_with('?') ? "; " + hint : ""));
}

ElementType parse_type(std::string_view typed, std::string_view what) {
  std::string name = plain(typed);
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  if (name == "bf16") return ElementType::bfloat16;
  if (name == "float" || name == "f32") return ElementType::float32;
  if (name == "double" || name == "f64") return ElementType::float64;
  std::vector<std::string_view> names;
  for (const ElementTraits& row : element_types) {
    if (row.name == name) return row.type;
    names.push_back(row.name);
  }
  reject_name(typed, names, what);
}

}  // namespace tilesim
