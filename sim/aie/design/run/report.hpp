#pragma once

#include "sim/design/run_design.hpp"
#include "sim/report/json.hpp"

namespace tilesim::report {

/// Parts that behave alike share a line.
std::string summary(const DesignResult& result);
Json design_json(const DesignResult& result);
std::string to_json(const DesignResult& result);

/// An array of what `convert` makes of each item.
Json list_of(const auto& items, const auto& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

/// A track for each core and channel.
std::string timeline(const DesignResult& result);

}  // namespace tilesim::report
