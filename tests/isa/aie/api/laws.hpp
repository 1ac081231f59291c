// Holds expressions of the AIE API to scalar definitions, over element types and vector sizes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tilesim::test {

/// An element type and a number of lanes.
struct Shape {
  std::string type;
  int bits;
  bool is_signed;
  bool is_float;
  int lanes = 0;

  /// What a lane holds of `value`: integers wrap, and bfloat16 rounds down, as after reset.
  [[nodiscard]] double wrapped(double value) const;
  [[nodiscard]] double saturated(double value) const;
};

/// What a law's expression sees under the same names, with `T`, `N` and `V` for its shape. The
/// optimiser knows none of these values.
struct Operands : Shape {
  std::vector<double> a, b;
  double e;  ///< An element.
  int n;     ///< From 0 to N.
  int c;     ///< A power of two below N, of lanes that make whole bytes.

  /// A lane of `a` followed by `b`.
  [[nodiscard]] double both(int i) const { return i < lanes ? a[i] : b[i - lanes]; }
};

struct Law {
  std::string function;  ///< The one that it tests, for the docs.
  /// Gives a V, an element that stands for all lanes, or a mask, whose lanes count as 0 or 1.
  std::string expression;
  /// Lane i of the result, or nothing where that is undefined.
  std::function<std::optional<double>(const Operands&, int i)> lane;
  std::function<bool(const Shape&)> applies = [](const Shape&) { return true; };
};

/// Checks every law on seeded data, on both targets, and then the table of that heading in the
/// docs.
void check_laws(const std::string& heading, const std::vector<Law>& laws);

}  // namespace tilesim::test
