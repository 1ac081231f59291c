#include "sim/aie/binary/assembler/assemble.hpp"

#include <fmt/ranges.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "sim/aie/binary/assembler/assembly.hpp"
#include "sim/aie/binary/assembler/expression.hpp"
#include "sim/aie/binary/assembler/instruction_reader.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::Bundle;
using aie::encoding::Instruction;
using aie::encoding::Operand;
using aie::encoding::Slot;
using aie::encoding::Word;

/// The instructions that semicolons have joined so far.
struct OpenBundle {
  unsigned line;
  aie::encoding::SlotContents contents = {};
  std::vector<OpenOperand> open_operands = {};
};

class Assembler {
 public:
  Assembler(const std::string& name, aie::Architecture architecture)
      : set_(aie::encoding::instruction_set(architecture)),
        reader_(architecture),
        assembly_{{name, architecture}} {}

  [[nodiscard]] unsigned line_number() const { return assembly_.lines.number(); }

  Object run(std::string_view text) {
    assembly_.lines.read(text);
    while (const std::optional<Line> next = assembly_.lines.next()) {
      Scanner line(next->text);
      do read_statement(line);
      while (line.take(";"));
      if (!line.rest().empty()) fail("expected the end of the line, not {}", line.found());
    }
    refuse_open_bundle();
    for (const auto& [line, work] : assembly_.deferred) {
      assembly_.lines.blame(line);
      work();
    }
    for (const Symbol& symbol : builder_.object().symbols)
      if (!symbol.is_defined) builder_.bind_by_default(symbol.name, Symbol::Binding::global);
    return std::move(builder_.object());
  }

 private:
  void read_statement(Scanner& line) {
    while (!line.at_statement_end()) {
      const std::string name = line.name();
      if (!line.take(":")) return read_operation(name, line);
      refuse_open_bundle();
      if (builder_.in_loaded_section()) builder_.define_label(name);
    }
  }

  void read_operation(const std::string& name, Scanner& line) {
    const std::string lower = llvm::StringRef(name).lower();
    const auto macro = assembly_.macros.find(lower);
    const bool is_macro = macro != assembly_.macros.end(), assigns = line.take("=");
    if (!assigns && !is_macro && !name.starts_with('.')) return read_instruction(lower, line);
    refuse_open_bundle();
    if (assigns)
      builder_.assign(name, read_expression(line, builder_));
    else if (is_macro)
      assembly_.lines.insert(macro->second.expand(line, expansions_++));
    else
      run_directive(lower, line, assembly_);
  }

  /// As in Peano, a bundle goes on past a semicolon, even one that ends the line.
  void read_instruction(const std::string& mnemonic, Scanner& line) {
    const auto [instruction, open_operands] = reader_.read(mnemonic, line, builder_);
    if (!bundle_) bundle_ = {line_number()};
    Instruction& slot = bundle_->contents[index(instruction.form->slot)];
    if (slot.form)
      fail("{} and {} both need the {} slot{}", slot.form->mnemonic, mnemonic,
           name(slot.form->slot),
           bundle_->line == line_number() ? "" : ", since a ';' at a line's end joins the next");
    slot = instruction;
    std::ranges::copy(open_operands, std::back_inserter(bundle_->open_operands));
    if (line.rest().empty()) close_bundle();
  }

  void refuse_open_bundle() {
    if (!bundle_) return;
    assembly_.lines.blame(bundle_->line);
    fail("an instruction must follow this bundle's last ';'");
  }

  void close_bundle() {
    const OpenBundle open = *std::exchange(bundle_, std::nullopt);
    const std::optional<Bundle> bundle = set_.pack(open.contents);
    if (!bundle) {
      std::vector<std::string> slots;
      for (const Instruction& each : open.contents)
        if (each.form)
          slots.push_back(fmt::format("{} ({})", name(each.form->slot), each.form->mnemonic));
      fail("no bundle has all of these slots: {}", fmt::join(slots, ", "));
    }
    Section& section = builder_.section();
    if (section.kind != Section::Kind::code)
      fail("{} is not a section of code: give it the flags \"ax\"", printable(section.name));
    if (section.size % 2 != 0) fail("a bundle cannot start at an odd address");
    section.lines[section.size] = open.line;
    for (const OpenOperand& operand : open.open_operands)
      assembly_.at_end([this, operand, number = builder_.section_number(), offset = section.size] {
        settle(operand, number, offset);
      });
    builder_.emit(bundle->encode());
  }

  void settle(const OpenOperand& open, unsigned section, std::uint32_t offset) {
    const Value value = builder_.folded(open.value);
    if (!value.is_number()) {
      builder_.relocate(section, offset, value);
      if (open.slot == Slot::lng && open.operand->immediate.scale == 1) return;
      fail("'{}' is not a constant, and only movxm and jumps have room for an address",
           printable(builder_.object().symbols[*value.plus].name));
    }
    const auto code = std::span(builder_.object().sections[section].bytes).subspan(offset);
    Bundle bundle = *set_.decode(code);
    bundle.slots[index(open.slot)].word |= bits_for(value.number, *open.operand);
    std::ranges::copy(bundle.encode(), code.begin());
  }

  Word bits_for(std::int64_t number, const Operand& operand) {
    if (const std::optional<Word> bits = operand.encode(number)) return *bits;
    const std::string fault = fmt::format("expected {}, not {}", describe(operand), number);
    if (!is_truncated(operand)) fail("{}", fault);
    const Word low_bits = aie::encoding::deposit(number, operand.field);
    // A negative number that fits is only another way to write an unsigned field's bits.
    if (operand.immediate.is_code_address || !llvm::isIntN(std::popcount(operand.field), number))
      builder_.object().errors.emplace(line_number(), fmt::format("{}, which Peano makes {}", fault,
                                                                  operand.number_in(low_bits)));
    return low_bits;
  }

  const aie::encoding::InstructionSet& set_;
  InstructionReader reader_;
  Assembly assembly_;
  ObjectBuilder& builder_ = assembly_.builder;
  std::optional<OpenBundle> bundle_;
  unsigned expansions_ = 0;
};

}  // namespace

Object assemble(const std::string& name, std::string_view text, aie::Architecture architecture) {
  Assembler assembler(name, architecture);
  try {
    return assembler.run(text);
  } catch (const CannotBuild& error) {
    throw CannotBuild(to_string(SourceLocation{name, assembler.line_number()}) + ": " +
                      error.what());
  }
}

}  // namespace tilesim::binary
