#include "sim/aie/binary/assembler/object_builder.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "isa/aie/encoding/bundle.hpp"
#include "sim/aie/binary/assembler/scanner.hpp"

namespace tilesim::binary {
namespace {

constexpr std::uint64_t largest_object_bytes = 16 << 20;

std::string numbered_name(const std::string& number, unsigned definition) {
  return fmt::format(".L{}${}", number, definition);
}

std::int64_t wrapping_add(std::uint64_t a, std::uint64_t b) { return a + b; }

}  // namespace

ObjectBuilder::ObjectBuilder(const std::string& name, aie::Architecture architecture) {
  object_.name = name;
  object_.architecture = architecture;
  enter(".text", Section::Kind::code);
}

void ObjectBuilder::enter(const std::string& name, std::optional<Section::Kind> kind) {
  if (kind && sections_.emplace(name, object_.sections.size()).second) {
    Section& section = object_.sections.emplace_back();
    section.name = name;
    section.kind = *kind;
    if (kind == Section::Kind::code) section.alignment = aie::encoding::longest_bundle;
  }
  const auto found = sections_.find(name);
  current_ = found == sections_.end() ? std::nullopt : std::optional(found->second);
}

unsigned ObjectBuilder::section_number() const {
  if (!current_) fail("this section is never loaded: give it the flags \"ax\" or \"aw\"");
  return *current_;
}

void ObjectBuilder::grow(std::uint64_t count) {
  if (count > largest_object_bytes - total_bytes_)
    fail("the object is larger than {} MiB", largest_object_bytes >> 20);
  total_bytes_ += count;
  section().size += count;
}

void ObjectBuilder::emit(std::span<const std::uint8_t> bytes) {
  grow(bytes.size());
  if (section().kind != Section::Kind::zeros)
    section().bytes.insert(section().bytes.end(), bytes.begin(), bytes.end());
  else if (std::ranges::count(bytes, 0) != std::ssize(bytes))
    fail("{} can hold only zeros", printable(section().name));
}

void ObjectBuilder::fill(std::uint64_t count, std::uint8_t byte) {
  emit(std::vector(std::min(count, largest_object_bytes + 1), byte));
}

unsigned ObjectBuilder::symbol(const std::string& name) {
  const auto [entry, is_new] = symbols_.emplace(name, object_.symbols.size());
  if (is_new) object_.symbols.emplace_back().name = name;
  return entry->second;
}

void ObjectBuilder::bind(const std::string& name, Symbol::Binding binding) {
  named(name).binding = binding;
  bound_.insert(name);
}

void ObjectBuilder::bind_by_default(const std::string& name, Symbol::Binding binding) {
  if (!bound_.contains(name)) named(name).binding = binding;
}

void ObjectBuilder::define_label(const std::string& name) {
  Symbol& label =
      named(llvm::all_of(name, llvm::isDigit) ? numbered_name(name, ++definitions_[name]) : name);
  if (label.is_defined) fail("'{}' is already defined", printable(name));
  label.is_defined = true;
  label.section = section_number();
  label.value = section().size;
}

unsigned ObjectBuilder::numbered_label(const std::string& number, bool forwards) {
  return symbol(numbered_name(number, definitions_[number] + forwards));
}

void ObjectBuilder::assign(const std::string& name, const Value& value) {
  if (value.minus || (value.plus && !object_.symbols[*value.plus].is_defined))
    fail("'{}' must be set to a number, or to a label that comes before it", printable(name));
  const unsigned number = symbol(name);
  Symbol& assigned = object_.symbols[number];
  if (assigned.section || (assigned.is_defined && value.plus))
    fail("'{}' is already defined", printable(name));
  assigned.is_defined = true;
  assigned.value = value.number;
  if (value.plus) {
    assigned.section = object_.symbols[*value.plus].section;
    assigned.value += object_.symbols[*value.plus].value;
  } else {
    constants_[number] = value.number;
  }
}

Value ObjectBuilder::here() {
  const unsigned number = section_number();
  Symbol& start = named(section().name);
  if (!start.is_defined)
    start = {start.name, Symbol::Kind::section, Symbol::Binding::local, true, number};
  if (start.kind != Symbol::Kind::section) fail("a symbol has this section's name");
  return {section().size, symbol(section().name)};
}

Value ObjectBuilder::folded(Value value) const {
  if (value.plus && constants_.contains(*value.plus))
    value = {wrapping_add(value.number, constants_.at(*value.plus)), {}, value.minus};
  if (value.minus && constants_.contains(*value.minus))
    value = {wrapping_add(value.number, -std::uint64_t(constants_.at(*value.minus))), value.plus};
  if (!value.plus || !value.minus) return value;
  const Symbol &plus = object_.symbols[*value.plus], &minus = object_.symbols[*value.minus];
  if (!plus.section || plus.section != minus.section) return value;
  return {wrapping_add(value.number, std::int64_t{plus.value} - minus.value)};
}

void ObjectBuilder::relocate(unsigned section, std::uint32_t offset, const Value& value) {
  for (const std::optional<unsigned> used : {value.plus, value.minus})
    if (used && !object_.symbols[*used].is_defined && object_.symbols[*used].name.starts_with(".L"))
      fail("the label '{}' is never defined", printable(object_.symbols[*used].name));
  if (value.minus) fail("only labels of one section can be subtracted");
  if (!llvm::isInt<32>(value.number)) fail("{} is too far from its symbol", value.number);
  object_.sections[section].relocations.push_back(
      {offset, *value.plus, static_cast<std::int32_t>(value.number), std::nullopt});
}

}  // namespace tilesim::binary
