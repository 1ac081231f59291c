#pragma once

#include "sim/base/settings.hpp"

namespace tilesim::check {

/// Where a case's keys are looked up: in its own table, and then in the contract's.
struct CaseTables {
  const Setting& own;
  const Setting& contract;

  /// Null if neither has it.
  [[nodiscard]] const Setting* find(std::string_view key) const {
    for (const Setting* table : {&own, &contract}) {
      const std::span entries = table->table();
      const auto entry = std::ranges::find(entries, key, &Setting::key);
      if (entry != entries.end()) return &*entry;
    }
    return nullptr;
  }

  /// Throws BadRequest at the first of these that is given.
  void refuse(std::initializer_list<std::string_view> keys, const std::string& why) const {
    for (const std::string_view key : keys) {
      if (const Setting* given = find(key)) given->reject(why);
    }
  }
};

}  // namespace tilesim::check
