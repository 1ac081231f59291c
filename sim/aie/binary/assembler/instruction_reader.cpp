#include "sim/aie/binary/assembler/instruction_reader.hpp"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <optional>

#include "sim/aie/binary/assembler/expression.hpp"
#include "sim/base/names.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::Form;
using aie::encoding::MachineRegister;
using aie::encoding::Operand;
using aie::encoding::Word;

bool is_register_character(char each) { return llvm::isAlnum(each) || each == '_'; }

/// "r1", or a pair such as "r1:r0".
std::string take_register_name(Scanner& line) {
  std::string name;
  do {
    const llvm::StringRef part = line.rest().take_while(is_register_character);
    line.skip(part.size());
    name.append(name.empty() ? "" : ":").append(part);
  } while (line.take(":"));
  return name;
}

/// Holds the text against one form, as far as they agree.
class Attempt {
 public:
  Attempt(const Form& form, const Scanner& line) : form_(form), line_(line) {
    read_.instruction = {&form, form.opcode};
  }

  bool matches(ObjectBuilder& builder) {
    for (unsigned i = 0; i < form_.operands.size(); ++i)
      if (!take_punctuation(form_.punctuation[i]) || !take_operand(form_.operands[i], builder))
        return false;
    return take_punctuation(form_.punctuation.back()) && line_.at_statement_end();
  }

  [[nodiscard]] const ReadInstruction& result() const { return read_; }
  /// Where it ended, or where it first disagreed.
  [[nodiscard]] const Scanner& position() const { return line_; }

  [[nodiscard]] std::string expected() const {
    if (!missing_text_.empty()) return fmt::format("'{}'", missing_text_.str());
    if (!missing_operand_) return "no more operands";
    if ((filled_ & missing_operand_->field) == 0) return describe(*missing_operand_);
    return missing_operand_->register_in(read_.instruction.word)->name +
           ", to go with an earlier operand";
  }

 private:
  bool take_punctuation(llvm::StringRef text) {
    for (text = text.ltrim(); !text.empty();) {
      const std::size_t length =
          std::max<std::size_t>(text.take_while(is_register_character).size(), 1);
      if (!line_.take(text.take_front(length))) {
        missing_text_ = text.take_front(length);
        return false;
      }
      text = text.drop_front(length).ltrim();
    }
    return true;
  }

  bool take_operand(const Operand& operand, ObjectBuilder& builder) {
    Scanner after = line_;
    const std::optional<Word> bits =
        operand.registers ? register_bits(operand, after) : immediate_bits(operand, after, builder);
    if (!bits || ((*bits ^ read_.instruction.word) & operand.field & filled_) != 0) {
      missing_operand_ = &operand;
      return false;
    }
    read_.instruction.word |= *bits;
    filled_ |= operand.field;
    line_ = after;
    return true;
  }

  static std::optional<Word> register_bits(const Operand& operand, Scanner& line) {
    const std::string name = take_register_name(line);
    for (const MachineRegister* member : *operand.registers)
      if (member && llvm::StringRef(name).equals_insensitive(member->name))
        return operand.encode(*member);
    return std::nullopt;
  }

  std::optional<Word> immediate_bits(const Operand& operand, Scanner& line,
                                     ObjectBuilder& builder) {
    line.take("#");  // Some versions of Peano print two before a symbol.
    const Value value = read_expression(line, builder);
    if (value.is_number())
      if (const auto bits = operand.encode(value.number); bits || !is_truncated(operand))
        return bits;
    read_.open_operands.push_back({form_.slot, &operand, value});
    return 0;
  }

  const Form& form_;
  Scanner line_;
  ReadInstruction read_;
  Word filled_ = 0;
  llvm::StringRef missing_text_;
  const Operand* missing_operand_ = nullptr;
};

}  // namespace

InstructionReader::InstructionReader(aie::Architecture architecture) : architecture_(architecture) {
  for (const Form& form : aie::encoding::instruction_set(architecture).forms())
    forms_[form.mnemonic].push_back(&form);
}

ReadInstruction InstructionReader::read(const std::string& mnemonic, Scanner& line,
                                        ObjectBuilder& builder) const {
  const auto forms = forms_.find(mnemonic);
  if (forms == forms_.end()) refuse_mnemonic(mnemonic);
  std::vector<Attempt> failed;
  for (const Form* form : forms->second) {
    Attempt attempt(*form, line);
    if (attempt.matches(builder)) {
      line = attempt.position();
      return attempt.result();
    }
    failed.push_back(std::move(attempt));
  }

  const auto left_over = [](const Attempt& each) { return each.position().rest().size(); };
  const Attempt& nearest = *std::ranges::min_element(failed, {}, left_over);
  std::vector<std::string> expected;
  for (const Attempt& attempt : failed)
    if (left_over(attempt) == left_over(nearest) &&
        !llvm::is_contained(expected, attempt.expected()))
      expected.push_back(attempt.expected());
  fail("{} cannot take {} here; expected {}", mnemonic, nearest.position().found(),
       fmt::join(expected, ", or "));
}

void InstructionReader::refuse_mnemonic(const std::string& mnemonic) const {
  for (const aie::Architecture other : aie::architectures)
    if (other != architecture_ && InstructionReader(other).forms_.contains(mnemonic))
      fail("{} is an instruction of {}, not of {}", mnemonic, name(other), name(architecture_));
  const std::string typed = mnemonic.substr(0, 40), hint = suggest(typed, names_of(forms_));
  fail("there is no instruction '{}'{}", typed, hint.ends_with('?') ? "; " + hint : "");
}

bool is_truncated(const Operand& operand) {
  return operand.field != 0 && operand.immediate.scale == 1;
}

std::string describe(const Operand& operand) {
  if (!operand.registers) {
    const auto& [lowest, highest, scale, is_code_address] = operand.immediate;
    if (lowest == highest) return std::to_string(lowest);
    return fmt::format("a {} from {} to {}",
                       scale == 1 ? "number" : fmt::format("multiple of {}", scale), lowest,
                       highest);
  }
  // The first and last of the registers whose names differ only in their numbers.
  std::vector<std::pair<const MachineRegister*, const MachineRegister*>> runs;
  const auto stem = [](const MachineRegister* each) {
    return llvm::StringRef(each->name).take_until(llvm::isDigit);
  };
  for (const MachineRegister* member : *operand.registers) {
    if (!member) continue;
    const auto run = llvm::find_if(runs, [&](const auto& each) {
      return stem(each.first) == stem(member) && each.first->number != member->number;
    });
    if (run == runs.end())
      runs.emplace_back(member, member);
    else if (member->number > run->second->number)
      run->second = member;
  }
  std::vector<std::string> names;
  names.reserve(runs.size());
  for (const auto& [first, last] : runs)
    names.push_back(first == last ? first->name : fmt::format("{}-{}", first->name, last->name));
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace tilesim::binary
