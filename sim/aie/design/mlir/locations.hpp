#pragma once

#include <map>

#include "sim/aie/design/mlir/lexer.hpp"

namespace tilesim::design {

/// The `loc(...)`s among a file's tokens, each known by the index of its `loc`.
class Locations {
 public:
  /// Reads the aliases, which may be defined after their use.
  explicit Locations(std::span<const Token> tokens);

  [[nodiscard]] bool starts_at(std::size_t at) const;
  /// The index after its closing bracket. Throws BadRequest if there is none.
  [[nodiscard]] std::size_t end_of(std::size_t at) const;
  /// The innermost frame that is in a Python file of the user's, and not of mlir-aie's.
  [[nodiscard]] Origin origin_at(std::size_t at) const;

 private:
  [[nodiscard]] bool is_mark(std::size_t at, std::string_view text) const;

  std::span<const Token> tokens_;
  std::map<std::string_view, Origin> aliases_;
};

/// Of the operation and its terms. The operations in its regions have their own.
void set_origin(Op& op, const Origin& origin);

}  // namespace tilesim::design
