#pragma once

#include <deque>
#include <map>

#include "sim/aie/design/mlir/syntax.hpp"

namespace tilesim::design {

/// An operation in the generic form, taken apart. It points into the operation's terms.
class GenericOp {
 public:
  using Items = std::vector<Terms>;

  /// Rejects one that is malformed.
  explicit GenericOp(const Op& op);

  /// What a placeholder of custom_forms.hpp stands for. Nothing, if the operation has no such part.
  const std::optional<Items>& operator[](const Term& placeholder);

  Items operands, successors, regions;
  std::map<std::string_view, Terms> attributes;  ///< And properties, each with its key.

 private:
  void read_attributes(const Term& dictionary);
  std::optional<Items> look_up(const Term& placeholder);
  [[nodiscard]] std::optional<Items> select_operands(const Items& all,
                                                     std::string_view which) const;
  std::optional<Items> convert(const Terms& value, std::string_view how);
  [[nodiscard]] std::optional<Terms> value_of(std::string_view key) const;
  [[nodiscard]] std::vector<Items> segment(const Items& all, const Terms& sizes) const;
  Items make(Term::Kind kind, std::string_view text, const Place& place);

  const Op& op_;
  Items operand_types_, result_types_, arguments_, argument_types_;
  std::map<const Term*, std::optional<Items>> known_;
  std::deque<Term> made_;
};

}  // namespace tilesim::design
