#include "sim/base/settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cmath>

#include "sim/base/files.hpp"

namespace tilesim {
namespace {

constexpr std::uint64_t max_file_bytes = 16 << 20;

Setting convert(const toml::node& node, std::string key, const std::string& file) {
  Setting setting{std::move(key), {file, node.source().begin.line}, {}};
  node.visit([&]<class Node>(const Node& typed) {
    if constexpr (toml::is_table<Node>) {
      std::vector<std::pair<const toml::key*, const toml::node*>> entries;
      for (const auto& [name, value] : typed) entries.emplace_back(&name, &value);
      std::ranges::sort(entries, [](const auto& a, const auto& b) {
        return a.first->source().begin < b.first->source().begin;
      });
      Setting::Table table;
      for (const auto& [name, value] : entries) {
        table.entries.push_back(convert(*value, std::string(name->str()), file));
      }
      setting.value = std::move(table);
    } else if constexpr (toml::is_array<Node>) {
      Setting::List list;
      for (const toml::node& item : typed) list.items.push_back(convert(item, setting.key, file));
      setting.value = std::move(list);
    } else if constexpr (toml::is_string<Node> || toml::is_number<Node> || toml::is_boolean<Node>) {
      setting.value = typed.get();
    } else {
      setting.reject("is a date or a time; put it in quotes if it is text");
    }
  });
  return setting;
}

[[noreturn]] void reject_kind(const Setting& setting, const std::string& wanted) {
  const auto describe = []<class Value>(const Value& value) -> std::string {
    if constexpr (std::is_same_v<Value, Setting::List>) {
      return "a list";
    } else if constexpr (std::is_same_v<Value, Setting::Table>) {
      return "a table";
    } else {
      return fmt::format(fmt::runtime(std::is_class_v<Value> ? "the text \"{}\"" : "{}"), value);
    }
  };
  setting.reject("must be " + wanted + ", not " + std::visit(describe, setting.value));
}

template <class Kind>
const Kind& as(const Setting& setting, const std::string& wanted) {
  if (!setting.is<Kind>()) reject_kind(setting, wanted);
  return std::get<Kind>(setting.value);
}

}  // namespace

bool Setting::flag() const { return as<bool>(*this, "true or false"); }
const std::string& Setting::text() const { return as<std::string>(*this, "text in quotes"); }
std::span<const Setting> Setting::table() const { return as<Table>(*this, "a table").entries; }

std::span<const Setting> Setting::list() const {
  return is<List>() ? std::get<List>(value).items : std::span(this, 1);
}

long double Setting::number() const {
  if (is<double>()) return std::get<double>(value);
  return as<std::int64_t>(*this, "a number");
}

std::uint64_t Setting::count(std::uint64_t least, std::uint64_t most) const {
  const long double real = is<double>() || is<std::int64_t>() ? number() : NAN;
  if (real >= least && real <= most && real == std::floor(real)) return real;
  reject_kind(*this, fmt::format("a whole number from {} to {}", least, most));
}

void Setting::reject_key(std::span<const std::string_view> known) const {
  reject("is unknown here; " + suggest(key, known));
}

void Setting::reject(const std::string& why) const {
  throw BadRequest(fmt::format("{}: '{}' {}", to_string(place), key, why));
}

Setting parse_settings(std::string_view text, const std::filesystem::path& path) {
  try {
    return convert(toml::parse(text), path.filename(), path);
  } catch (const toml::parse_error& error) {
    const toml::source_position at = error.source().begin;
    throw BadRequest(fmt::format("{}: this is not TOML: {}", to_string({path, at.line, at.column}),
                                 error.description()));
  }
}

Setting load_settings(const std::filesystem::path& path) {
  return parse_settings(read_file(path, max_file_bytes), path);
}

}  // namespace tilesim
