#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

/// A number, plus the address of one symbol, less that of another.
struct Value {
  std::int64_t number = 0;
  std::optional<unsigned> plus = {}, minus = {};

  [[nodiscard]] bool is_number() const { return !plus && !minus; }
};

/// The sections and symbols that assembly has made so far.
class ObjectBuilder {
 public:
  ObjectBuilder(const std::string& name, aie::Architecture architecture);

  [[nodiscard]] Object& object() { return object_; }

  /// A new section with no kind is one that no tile would load, such as debug data.
  void enter(const std::string& name, std::optional<Section::Kind> kind);
  [[nodiscard]] bool in_loaded_section() const { return current_.has_value(); }
  [[nodiscard]] unsigned section_number() const;
  [[nodiscard]] Section& section() { return object_.sections[section_number()]; }

  void emit(std::span<const std::uint8_t> bytes);
  void fill(std::uint64_t count, std::uint8_t byte);

  /// Its number among the object's symbols. It is undefined if it is new.
  unsigned symbol(const std::string& name);
  Symbol& named(const std::string& name) { return object_.symbols[symbol(name)]; }
  void bind(const std::string& name, Symbol::Binding binding);
  /// Unless `bind` has had its say.
  void bind_by_default(const std::string& name, Symbol::Binding binding);
  /// A label that is a number may be defined many times.
  void define_label(const std::string& name);
  /// The nearest label of that number, forwards or backwards.
  unsigned numbered_label(const std::string& number, bool forwards);
  /// As .set does, to a number or to a place that is already known.
  void assign(const std::string& name, const Value& value);
  /// The place of the next byte.
  Value here();

  /// With all that is known by now worked into its number.
  [[nodiscard]] Value folded(Value value) const;
  /// Leaves a value that is not a number to the linker.
  void relocate(unsigned section, std::uint32_t offset, const Value& value);

 private:
  void grow(std::uint64_t count);

  Object object_;
  std::optional<unsigned> current_;
  std::map<std::string, unsigned> sections_, symbols_;
  std::map<std::string, unsigned> definitions_;  ///< How many each numbered label has had.
  std::map<unsigned, std::int64_t> constants_;   ///< By symbol, and wider than a symbol's value.
  std::set<std::string> bound_;
  std::uint64_t total_bytes_ = 0;
};

}  // namespace tilesim::binary
