#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/source_location.hpp"

// MLIR gives each operation a syntax of its own, so the parser only finds operations and brackets.
// The reader of each operation picks out its terms with the tools here. These mark each term that
// they match or convert as read, and unread.hpp refuses the rest.
namespace tilesim::design {

/// The line of a Python script that made an operation.
struct Origin {
  std::string_view file;  ///< With MLIR's escapes. Empty if no location gives one.
  unsigned line = 0;
};

/// In the design's text.
struct Place {
  std::string_view file;
  unsigned line = 0, column = 0;
  Origin origin = {};
  const SourceLocation* in_binary = nullptr;  ///< Stands for all of the above.

  /// Where to send the user: to the origin, if there is one.
  [[nodiscard]] SourceLocation location() const;
};

/// The text is malformed. Throws BadRequest.
[[noreturn]] void reject(const Place& place, const std::string& message);
/// Throws CannotBuild, saying that `what` is not modelled.
[[noreturn]] void refuse(const Place& place, const std::string& what);
/// The hardware cannot do what the text asks. Throws CannotBuild.
[[noreturn]] void exceed(const Place& place, const std::string& message);

struct Op;
class Terms;

struct Term {
  enum class Kind { word, string, value, symbol, label, mark, group, region };

  Kind kind;
  std::string_view text;  ///< With no quotes or '@'. Of a group, its opening bracket.
  Place place;
  std::vector<Term> terms;
  std::vector<Op> ops;
  mutable bool is_read = false;

  Term(Kind kind, std::string_view text, const Place& place);

  /// Whether it is this word, mark or kind of group.
  [[nodiscard]] bool is(std::string_view spelling) const {
    if (text != spelling || kind == Kind::string || kind == Kind::symbol || kind == Kind::region)
      return false;
    return is_read = true;
  }
  /// The text, for a reader that acts on it.
  [[nodiscard]] std::string_view read() const {
    is_read = true;
    return text;
  }
  /// Of a group.
  [[nodiscard]] Terms inside() const;
  [[nodiscard]] std::optional<std::int64_t> as_integer() const;
  [[nodiscard]] std::int64_t integer(std::int64_t least = INT64_MIN,
                                     std::int64_t most = INT64_MAX) const;
};

/// A run of terms. Asking for one that is not there rejects the text.
class Terms {
 public:
  Terms(std::span<const Term> terms, const Place& place) : terms_(terms), place_(place) {}

  [[nodiscard]] auto begin() const { return terms_.begin(); }
  [[nodiscard]] auto end() const { return terms_.end(); }
  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  [[nodiscard]] bool empty() const { return terms_.empty(); }
  [[nodiscard]] const Place& place() const { return empty() ? place_ : terms_.front().place; }
  const Term& operator[](std::size_t index) const;

  [[nodiscard]] Terms from(std::size_t index) const;
  [[nodiscard]] bool has(std::string_view spelling) const {
    return !before(spelling).is_all_of(*this);
  }
  [[nodiscard]] Terms before(std::string_view spelling) const;
  /// Empty if there is no such term.
  [[nodiscard]] Terms after(std::string_view spelling) const {
    return from(before(spelling).size() + 1);
  }
  /// Split at commas. With a `count`, there must be just so many.
  [[nodiscard]] std::vector<Terms> items(std::optional<std::size_t> count = {}) const;
  [[nodiscard]] std::vector<const Term*> all(Term::Kind kind) const;
  [[nodiscard]] const Term& first(Term::Kind kind, std::size_t skip = 0) const;
  /// The inside of a group with this opening bracket.
  [[nodiscard]] Terms inside(std::string_view bracket, std::size_t skip = 0) const;
  /// What follows `key =`, up to a comma.
  [[nodiscard]] std::optional<Terms> find(std::string_view key) const;
  [[nodiscard]] Terms at(std::string_view key) const;
  /// Marks all as read, nested ones too. The caller says why they change nothing.
  void skip() const;

 private:
  [[nodiscard]] bool is_all_of(const Terms& whole) const { return size() == whole.size(); }

  std::span<const Term> terms_;
  Place place_;
};

/// An operation, or a block's label, whose name starts with '^'.
struct Op {
  std::string_view name;
  Place place;
  std::vector<std::string> results = {};
  std::vector<Term> parts = {};
  mutable bool is_checked = false;  ///< By refuse_unread(), which a loop would call again.

  [[nodiscard]] Terms terms() const { return {parts, place}; }
  [[nodiscard]] bool is_label() const { return name.starts_with('^'); }
  [[nodiscard]] const std::string& result(std::size_t index = 0) const;
  /// Empty where there is no such region.
  [[nodiscard]] std::span<const Op> region(std::size_t index = 0) const;

  [[nodiscard]] std::optional<Terms> attribute(std::string_view key) const;
  [[nodiscard]] Terms required(std::string_view key) const;
  [[nodiscard]] std::optional<std::int64_t> number(std::string_view key,
                                                   std::int64_t most = INT32_MAX) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const;
  [[noreturn]] void refuse() const;
};

}  // namespace tilesim::design
