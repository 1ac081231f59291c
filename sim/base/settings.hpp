#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sim/base/names.hpp"
#include "sim/source_location.hpp"

namespace tilesim {

/// A value from a TOML file, with its key and place. Asked for as what it is not, it throws a
/// BadRequest that gives the file and line.
struct Setting {
  struct List {
    std::vector<Setting> items;
  };
  struct Table {
    std::vector<Setting> entries;  ///< In the order of the file.
  };

  std::string key;  ///< An item of a list has the list's.
  SourceLocation place;
  std::variant<bool, std::int64_t, double, std::string, List, Table> value;

  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(value);
  }

  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::uint64_t count(std::uint64_t least, std::uint64_t most) const;
  [[nodiscard]] long double number() const;
  [[nodiscard]] const std::string& text() const;
  /// A lone value stands for a list of one.
  [[nodiscard]] std::span<const Setting> list() const;
  [[nodiscard]] std::span<const Setting> table() const;

  /// The value that this names, from pairs of name and value.
  template <class Names>
  [[nodiscard]] auto choice(const Names& names) const {
    return choose(names, text(), to_string(place) + ": '" + key + "'");
  }

  /// Calls the reader that is paired with each entry's key. Any other key is refused.
  template <class Readers, class... Into>
  void read_table(const Readers& readers, Into&... into) const {
    for (const Setting& entry : table()) {
      const auto reader =
          std::ranges::find(readers, entry.key, [](auto& row) { return row.first; });
      if (reader == std::ranges::end(readers)) entry.reject_key(names_of(readers));
      reader->second(entry, into...);
    }
  }

  [[noreturn]] void reject_key(std::span<const std::string_view> known) const;
  /// `why` goes on from the key, as in "must be even".
  [[noreturn]] void reject(const std::string& why) const;
};

/// The table that a TOML file holds. Throws BadRequest.
Setting load_settings(const std::filesystem::path& path);
Setting parse_settings(std::string_view text, const std::filesystem::path& path);

}  // namespace tilesim
