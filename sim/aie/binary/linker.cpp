#include "sim/aie/binary/linker.hpp"
#include "sim/aie/binary/assembler/assemble.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "isa/aie/encoding/instruction_set.hpp"
#include "sim/aie/binary/exports.hpp"
#include "sim/aie/binary/lift/routine_calls.hpp"
#include "sim/aie/binary/reject.hpp"
#include "sim/aie/jit/runtime/guest_pointer.hpp"

namespace tilesim::binary {
namespace {

using Binding = Symbol::Binding;
using Kind = Section::Kind;

constexpr std::uint32_t line_bytes = aie::encoding::longest_bundle;
// Far more than a core holds. Code must lie below data, or an address could be of either.
constexpr std::uint32_t most_code_bytes = jit::neighbourhood.begin / 2;

std::string name_of(const Object& object, const Section& section) {
  std::vector<std::string> names;
  for (const Symbol& symbol : object.symbols) {
    const bool is_here = symbol.section && &object.sections[*symbol.section] == &section;
    if (is_here && symbol.kind != Symbol::Kind::section) names.push_back(symbol.name);
  }
  return names.size() == 1 ? llvm::demangle(names.front()) : section.name;
}

// In code, only the immediate of the lng slot can hold an address.
void patch_bundle(const Object& object, std::span<std::uint8_t> code, std::uint32_t value) {
  auto bundle = aie::encoding::instruction_set(object.architecture).decode(code);
  constexpr unsigned lng = index(aie::encoding::Slot::lng);
  if (!bundle || bundle->slots[lng].form == nullptr || bundle->slots[lng].form->operands.empty())
    reject_damaged(object.name, "a relocation is for a bundle that takes no address");
  auto& [form, word] = bundle->slots[lng];
  const std::optional<aie::encoding::Word> bits = form->operands.back().encode(value);
  if (!bits) reject_damaged(object.name, "a relocation does not fit its instruction");
  word = (word & ~form->operands.back().field) | *bits;
  std::ranges::copy(bundle->encode(), code.begin());
}

void note_table_word(std::uint32_t word, Program& program) {
  if (word != 0 && word % line_bytes == 0 && program.decode(word))
    program.taken_addresses.insert(word);
}

// Chess's code takes the core's modes from variables of its library, which start as zeros.
const Object& chess_variables() {
  static const Object object = assemble("Chess's library", R"(.bss
    .p2align 2
    .weak _ZN12me_primitive11control_rndE, _ZN12me_primitive11control_satE
    _ZN12me_primitive11control_rndE: .space 4
    _ZN12me_primitive11control_satE: .space 4)",
                                        aie::Architecture::aie2);
  return object;
}

}  // namespace

Linker::Linker(const Objects& objects, std::span<const std::string> roots) {
  for (const auto& object : objects) add_definitions(*object);
  add_definitions(chess_variables());
  for (const std::string& name : roots) {
    const auto [object, symbol] = roots_[name] = find_root(objects, name);
    keep(*object, object->sections[*symbol->section]);
  }
  keep_all_that_is_used();
  for (const auto& [object, section] : kept_) {
    if (section->kind != Kind::code && section->size != 0)
      data_.push_back({object, section, name_of(*object, *section)});
  }
}

void Linker::add_definitions(const Object& object) {
  for (const Symbol& symbol : object.symbols) {
    if (!symbol.is_public()) continue;
    const auto [known, is_new] = definitions_.try_emplace(symbol.name, &object, &symbol);
    if (is_new || symbol.binding == Binding::weak) continue;
    if (known->second.symbol->binding == Binding::weak) {
      known->second = {&object, &symbol};
    } else if (!object.is_member) {
      throw CannotBuild(fmt::format("'{}' is defined both by {} and by {}",
                                    llvm::demangle(symbol.name), known->second.object->name,
                                    object.name));
    }
  }
}

// One that stays undefined comes back as it is.
Linker::Definition Linker::resolve(const Object& object, const Symbol& symbol) const {
  const auto found = definitions_.find(symbol.name);
  const bool is_own = symbol.binding == Binding::local && symbol.is_defined;
  return is_own || found == definitions_.end() ? Definition{&object, &symbol} : found->second;
}

// An entry may be a function that its object keeps to itself.
Linker::Definition Linker::find_root(const Objects& objects, const std::string& name) const {
  const auto found = definitions_.find(name);
  if (found != definitions_.end() && found->second.symbol->section) return found->second;
  for (const auto& object : objects) {
    for (const Symbol& symbol : object->symbols) {
      if (symbol.name == name && is_function(symbol, *object)) return {object.get(), &symbol};
    }
  }
  throw CannotBuild(fmt::format("'{}' is used, but is only a number", llvm::demangle(name)));
}

std::pair<std::size_t, std::uint32_t> Linker::find_variable(const std::string& root) const {
  const auto [object, symbol] = roots_.at(root);
  const Section& section = object->sections[*symbol->section];
  const auto found = std::ranges::find(data_, &section, &Data::section);
  if (found == data_.end())
    reject(object->name, fmt::format("has no data at '{}'", llvm::demangle(root)));
  return {found - data_.begin(), symbol->value - section.address};
}

void Linker::keep(const Object& object, const Section& section) {
  if (addresses_.try_emplace(&section, section.address).second)
    kept_.emplace_back(&object, &section);
}

void Linker::keep_all_that_is_used() {
  for (std::size_t done = 0; done < kept_.size();) {  // It grows meanwhile.
    const auto [object, section] = kept_[done++];
    for (const Section& other : object->sections) {
      if (object->entry) {
        keep(*object, other);  // An executable no longer says what uses what.
      } else if (other.size != 0 && (other.name == ".ctors" || other.name == ".init_array")) {
        throw CannotBuild(object->name +
                          ": a global's constructor in machine code is not modelled");
      }
    }
    for (const Relocation& relocation : section->relocations) {
      const auto [home, symbol] = resolve(*object, object->symbols[relocation.symbol]);
      if (symbol->section) keep(*home, home->sections[*symbol->section]);
      if (!symbol->is_defined) imports_.insert(symbol->name);
    }
  }
}

Program Linker::link(std::span<const std::uint32_t> addresses, Outside outside,
                     const Store& store) {
  outside_ = std::move(outside);
  Program program;
  for (std::size_t index = 0; index < data_.size(); ++index)
    addresses_[data_[index].section] = addresses[index];
  place_code(program);
  for (auto& [address, piece] : program.pieces)
    piece.bytes = relocated(*piece.object, *piece.section, program);
  for (const auto& [object, section, name] : data_) {
    const std::vector<std::uint8_t> bytes = relocated(*object, *section, program);
    store(addresses_.at(section), bytes);
    // In an executable, any word could be an entry of a jump table.
    for (std::size_t at = 0; object->entry && at + 4 <= bytes.size(); at += 4)
      note_table_word(llvm::support::endian::read32le(&bytes[at]), program);
  }
  for (const auto& [object, places] : program.places) {
    for (const std::uint32_t word : object->table_words) note_table_word(word, program);
  }
  for (const auto& [name, root] : roots_) {
    if (!is_function(*root.symbol, *root.object)) continue;
    const std::uint32_t address = program.entries[name] = address_of(root, program);
    if (program.code_at(address).empty())
      reject(root.object->name, fmt::format("has no code at '{}'", llvm::demangle(name)));
  }
  return program;
}

// Objects go after an executable, and never at 0, which would pass for a null pointer.
void Linker::place_code(Program& program) {
  std::uint64_t free = line_bytes;
  std::ranges::stable_partition(kept_,
                                [](const auto& each) { return each.first->entry.has_value(); });
  for (const auto& [object, section] : kept_) {
    if (section->kind != Kind::code || section->size == 0) continue;
    std::uint64_t address = section->address;
    if (!object->entry) address = llvm::alignTo(free, std::max(section->alignment, line_bytes));
    free = std::max(free, address + section->size);
    if (free > most_code_bytes)
      reject(object->name, fmt::format("takes the code past {} KiB", most_code_bytes >> 10));
    if (!program.code_at(address).empty()) reject(object->name, "has code where other code lies");
    addresses_[section] = address;
    program.target = object->architecture;
    program.pieces[address] = {object, section, section->bytes};
    program.places.try_emplace(object, *object);
    for (const Symbol& symbol : object->symbols) {
      if (is_function(symbol, *object) && &object->sections[*symbol.section] == section)
        program.functions.try_emplace(address_of({object, &symbol}, program), symbol.name);
    }
  }
}

std::uint32_t Linker::address_of(Definition definition, Program& program) const {
  const auto [object, symbol] = definition;
  if (symbol->section) {
    const Section& section = object->sections[*symbol->section];
    return addresses_.at(&section) - section.address + symbol->value;
  }
  if (symbol->is_defined) return symbol->value;
  if (outside_.variables.contains(symbol->name)) return outside_.variables.at(symbol->name);
  if (!outside_.functions.contains(symbol->name) && !is_routine(symbol->name)) {
    if (symbol->binding == Binding::weak) return 0;
    throw CannotBuild(
        fmt::format("{}: '{}' is not defined by the files that are linked, and is not a library "
                    "function that is modelled",
                    object->name, llvm::demangle(symbol->name)));
  }
  for (const auto& [address, name] : program.routines) {
    if (name == symbol->name) return address;
  }
  const std::uint32_t address = most_code_bytes + program.routines.size() * line_bytes;
  program.routines[address] = symbol->name;
  return address;
}

std::vector<std::uint8_t> Linker::relocated(const Object& object, const Section& section,
                                            Program& program) const {
  std::vector<std::uint8_t> bytes = section.bytes;
  for (const Relocation& relocation : section.relocations) {
    const Definition target = resolve(object, object.symbols[relocation.symbol]);
    const std::uint32_t value = address_of(target, program) + relocation.addend;
    const std::span place = std::span(bytes).subspan(relocation.offset);
    if (section.kind == Kind::code) {
      patch_bundle(object, place, value);
    } else if (place.size() < 4) {
      reject_damaged(object.name, "a relocation lies outside its section");
    } else {
      llvm::support::endian::write32le(place.data(), value);
    }
    const bool is_code = !program.code_at(value).empty();
    if (is_code && (section.kind != Kind::code || program.functions.contains(value)))
      program.taken_addresses.insert(value);
  }
  return bytes;
}

}  // namespace tilesim::binary
