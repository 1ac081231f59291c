#pragma once

#include <map>

#include "sim/aie/design/mlir/affine.hpp"

namespace tilesim::design {

/// What an SSA name stands for, where that is known before the array runs.
struct Value {
  enum class Kind { integer, tile, buffer, lock, host_buffer, global, task };

  Kind kind = Kind::integer;
  std::int64_t number = 0;  ///< The integer, or an index into the list of its kind.
  std::int64_t start = 0;   ///< Of a view of a host's buffer, in bytes.
};

class Scope {
 public:
  void define(std::string_view name, Value value) { values_[std::string(name)] = value; }

  [[nodiscard]] const Value& operator[](const Term& name) const;
  [[nodiscard]] std::size_t index(const Term& name, Value::Kind kind) const;
  /// Of a literal or a name.
  [[nodiscard]] std::int64_t integer(const Term& term) const;
  [[nodiscard]] std::int64_t integer(const Term& term, std::int64_t most) const;
  [[nodiscard]] std::int64_t integer(const Op& op, const AffineExpr& steps) const;
  [[nodiscard]] std::vector<std::int64_t> counts(const Terms& list) const;

  /// A buffer or a lock belongs to the device, though its name ends with the region that holds it.
  void hoist(const Op& op, Value value) { hoisted_[&op] = value; }
  [[nodiscard]] const Value* hoisted(const Op& op) const;

  /// Defines the result of arithmetic on integers, or of a hoisted operation. False for any other.
  bool evaluate(const Op& op);

 private:
  std::map<std::string, Value, std::less<>> values_;
  std::map<const Op*, Value> hoisted_;
};

}  // namespace tilesim::design
