#include "sim/aie/binary/core_image.hpp"

#include <fmt/format.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include "isa/aie/encoding/itinerary.hpp"
#include "sim/aie/binary/exports.hpp"
#include "sim/aie/binary/linker.hpp"
#include "sim/aie/binary/reject.hpp"
#include "sim/aie/binary/survey.hpp"

namespace tilesim::binary {
namespace {

Symbol function_at(std::uint32_t address, unsigned section) {
  return {.name = fmt::format("{:#x}", address),
          .kind = Symbol::Kind::function,
          .is_defined = true,
          .section = section,
          .value = address};
}

}  // namespace

// Zeros may be the nops of the last delay slots.
std::span<const std::uint8_t> CoreImage::used_part(std::span<const std::uint8_t> memory) {
  std::size_t size = memory.size();
  while (size != 0 && memory[size - 1] == 0) --size;
  if (size == 0) return {};
  constexpr std::size_t nop_bytes = 2;
  const std::size_t padded =
      llvm::alignTo(size + aie::encoding::delay_slots * nop_bytes, aie::encoding::longest_bundle);
  return memory.first(std::min(padded + aie::encoding::longest_bundle, memory.size()));
}

CoreImage::CoreImage(const std::string& name, aie::Architecture target,
                     std::span<const std::uint8_t> memory, std::set<std::uint32_t> table_words) {
  object.name = name;
  object.architecture = target;
  object.entry = 0;
  Section& code = object.sections.emplace_back();
  code.name = ".text";
  code.kind = Section::Kind::code;
  code.size = memory.size();
  code.bytes.assign(memory.begin(), memory.end());
  object.table_words = std::move(table_words);
  object.symbols = {function_at(0, 0)};
  survey();
}

CoreImage::CoreImage(Object executable) : object(std::move(executable)) {
  std::optional<unsigned> first;
  for (unsigned index = 0; Section & section : object.sections) {
    if (section.kind == Section::Kind::code && section.address == 0 && section.size != 0)
      first = index;
    ++index;
    if (section.kind == Section::Kind::code) continue;
    for (std::size_t at = 0; at + 4 <= section.bytes.size(); at += 4)
      object.table_words.insert(llvm::support::endian::read32le(&section.bytes[at]));
    section.size = 0;
    section.bytes.clear();
  }
  if (!object.entry || !first)
    reject(object.name, "is not a core's executable, with code at address 0");
  object.symbols.insert(object.symbols.begin(), function_at(0, *first));
  survey();
}

void CoreImage::survey() {
  const Objects objects{std::make_shared<Object>(object)};
  const Program program =
      Linker(objects, std::array<std::string, 1>{entry}).link({}, {}, [](auto...) {});
  const Survey survey(program);
  for (const std::uint32_t address : survey.reached()) {
    const auto bundle = program.decode(address);
    if (!bundle) continue;
    for (const aie::encoding::Instruction& instruction : bundle->instructions()) {
      const aie::encoding::Outline outline(instruction);
      if (outline.matches("mov* sp, #") && !stack_base) stack_base = instruction.number(1);
      if (!outline.matches("rel*")) continue;
      const std::optional<std::uint32_t> lock =
          outline.matches("rel* #*") ? instruction.number(0)
                                     : survey.likely_value(instruction.reg(0), address);
      releases_others |= !lock;
      if (lock) released_locks.insert(*lock);
    }
  }
  if (program.functions.size() != 1 || object.sections.size() != 1) return;
  for (const std::uint32_t address : survey.functions) {
    if (address != 0 && !program.code_at(address).empty())
      object.symbols.push_back(function_at(address, 0));
  }
}

}  // namespace tilesim::binary
