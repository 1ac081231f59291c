#include "isa/aie/encoding/register_set.hpp"

#include <algorithm>
#include <bit>

#include "isa/aie/encoding/notation.hpp"
#include "isa/aie/encoding/row_text.hpp"

namespace tilesim::aie::encoding {
namespace {

/// "r{2i+1}" is "r7" for i = 3.
std::string name_for(unsigned i, std::string_view pattern) {
  std::string name(pattern);
  for (std::size_t open; (open = name.find('{')) != name.npos;) {
    const std::string function = name.substr(open + 1, name.find('}') - open - 1);
    const std::size_t plus = function.find('+');
    const int offset = plus == function.npos ? 0 : number_or(0, function.substr(plus + 1));
    name.replace(open, function.size() + 2, std::to_string(number_or(1, function) * i + offset));
  }
  return name;
}

}  // namespace

RegisterSet::RegisterSet(const Table& table) {
  unsigned units = 0;
  for (const RegisterRow& row : table.registers)
    for (const std::string_view pattern : split(row.names, ' '))
      for (unsigned i = row.first; i <= row.last; ++i) {
        const std::string name = name_for(i, pattern);
        MachineRegister& made = registers_.emplace_back(
            MachineRegister{name.substr(0, name.find('/')), row.file, i, row.bits, {}, {}});
        unsigned bits = 0;
        for (const std::string_view part_name : split(row.parts, ' ')) {
          const MachineRegister* part = find(name_for(i, part_name));
          require(part != nullptr, "no such part", row.parts);
          made.parts.push_back(part);
          made.units |= part->units;
          bits += part->bits;
        }
        if (made.parts.empty()) made.units.set(units++);
        require(made.parts.empty() || bits == made.bits, "its parts have another size", name);
        require(singles_.emplace(name, RegisterClass{&made}).second, "named twice", name);
      }
  for (const ClassRow& row : table.classes) classes_.emplace(row.name, read_class(row));
}

RegisterClass RegisterSet::read_class(const ClassRow& row) const {
  RegisterClass members;
  const auto add = [&](std::size_t values, Word value, const MachineRegister* member) {
    if (members.empty()) members.resize(values);
    require(members.size() == values, "its members differ in width", row.name);
    require(!member || !members[value], "two members have one value", row.name);
    if (member) members[value] = member;
  };
  for (const std::string_view member : split(row.members, ' ')) {
    const std::size_t equals = member.find('=');
    if (equals == member.npos) {
      const RegisterClass* whole = find_class(member);
      require(whole != nullptr, "no such class", member);
      for (Word value = 0; value < whole->size(); ++value)
        add(whole->size(), value, (*whole)[value]);
      continue;
    }
    const std::string_view pattern = member.substr(0, equals), bits = member.substr(equals + 1);
    const Word field = marked(bits, 'i');
    bool exists = false;
    for (unsigned i = 0; i < 1U << std::popcount(field); ++i) {
      const MachineRegister* named = find(name_for(i, pattern));
      add(std::size_t{1} << bits.size(), marked(bits, '1') | deposit(i, field), named);
      exists |= named != nullptr;
    }
    require(exists, "no such register", member);
  }
  return members;
}

const MachineRegister* RegisterSet::find(std::string_view name) const {
  const RegisterClass* single = only(name);
  return single ? single->front() : nullptr;
}

const RegisterClass* RegisterSet::find_class(std::string_view name) const {
  const auto found = classes_.find(name);
  return found == classes_.end() ? nullptr : &found->second;
}

const RegisterClass* RegisterSet::only(std::string_view name) const {
  const auto found = singles_.find(name);
  return found == singles_.end() ? nullptr : &found->second;
}

}  // namespace tilesim::aie::encoding
