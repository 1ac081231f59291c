#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "sim/report/finding.hpp"

// What the JSON of every command has in common.
namespace tilesim::report {

using Json = nlohmann::ordered_json;

inline constexpr int schema = 1;

// A file name or a diagnostic need not be UTF-8.
inline std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// The same object, with what machine code has for a line.
inline Json with_symbol(Json object, const SourceLocation& place) {
  if (!place.symbol.empty()) object["symbol"] = place.symbol;
  if (!place.bundle.empty()) object["bundle"] = place.bundle;
  return object;
}

inline Json to_json(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    list.push_back(with_symbol({{"id", finding.trap.id},
                                {"severity", name(finding.trap.severity)},
                                {"file", finding.place.file},
                                {"line", finding.place.line},
                                {"column", finding.place.column},
                                {"count", finding.count},
                                {"message", finding.message},
                                {"advice", finding.trap.advice}},
                               finding.place));
  }
  return list;
}

/// The report of a run that never began, since its source could not be built.
inline std::string failure_json(const std::string& message) {
  return dump({{"schema", schema}, {"error", message}, {"findings", Json::array()}});
}

}  // namespace tilesim::report
