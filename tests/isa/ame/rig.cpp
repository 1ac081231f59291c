#include "tests/isa/ame/rig.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "isa/ame/instruction.hpp"

namespace tilesim::ame_test {
namespace {

std::string name_of(const ame::Outcome& outcome) {
  if (!outcome.trap) return outcome.unsupported ? "UN" : "ok";
  const char* const by_mcause[] = {
      "", "", "illegal", "", "load misaligned", "load fault", "store misaligned", "store fault"};
  return by_mcause[outcome.trap->cause];
}

}  // namespace

std::vector<std::string> mnemonics(std::initializer_list<Kind> kinds) {
  std::vector<std::string> names;
  for (const ame::Instruction& row : ame::instructions())
    if (std::ranges::count(kinds, row.kind)) names.emplace_back(row.mnemonic);
  return names;
}

Rig::Rig(const Config& config, unsigned xlen)
    : unit(config, xlen), ram(config.square_elements() * 64 + 1024) {
  REQUIRE(unit.set_status(ame::ContextStatus::initial));
  REQUIRE(must("ame.acquire", {0}) == 1);
}

std::string Rig::run(std::string_view mnemonic, std::initializer_list<std::uint64_t> operands) {
  const auto row = std::ranges::find(ame::instructions(), mnemonic, &ame::Instruction::mnemonic);
  if (row == ame::instructions().end()) FAIL("no such instruction: ", mnemonic);
  std::array<std::uint64_t, 32> x{};
  std::uint32_t word = row->match;
  const std::uint64_t* next = operands.begin();
  for (unsigned slot = 0; slot < 3; ++slot) {
    const ame::Field field = row->form[slot];
    if (field == ame::Field::fixed) continue;
    const bool is_x = field == ame::Field::x || field == ame::Field::base;
    const std::uint64_t operand = (is_x && slot == 0) || next == operands.end() ? 0 : *next++;
    x[10 + slot] = operand;
    word |= (is_x ? 10 + slot : operand) << ame::field_shifts[slot];
  }
  last = unit.execute(word, x, {ram_base, ram});
  if (name_of(last) == "illegal") CHECK(last.trap->value == word);
  return name_of(last);
}

std::uint64_t Rig::must(std::string_view mnemonic, std::initializer_list<std::uint64_t> operands) {
  if (run(mnemonic, operands) != "ok") FAIL(mnemonic, ": ", last.reason);
  return last.result.value_or(0);
}

std::string Rig::refusal(std::string_view mnemonic, std::initializer_list<std::uint64_t> operands) {
  write(Csr::amestatus, 0);
  const std::string before = visible_state();
  std::string outcome = run(mnemonic, operands);
  CHECK((visible_state() == before));
  CHECK(unit.read_csr(Csr::amestatus) == (outcome == "UN"));
  CHECK_FALSE(last.result);
  CHECK_FALSE(last.reason.empty());
  return outcome;
}

std::string Rig::visible_state() const {
  Rig copy = *this;
  const Config& config = unit.config();
  std::string state(ram.begin(), ram.end());
  state += hex({copy.take_flags(), *unit.read_csr(Csr::amestype)});
  for (unsigned m = 0; m < config.m_registers; ++m) {
    state += hex(copy.must("mgettyp", {m}));
    copy.must("mss.1r", {m, ram_base});
    state.append(copy.ram.begin(), copy.ram.begin() + config.register_bytes());
  }
  for (unsigned acc = 0; acc < config.accumulators; ++acc) {
    const Type type = copy.must("agettyp", {acc});
    state += hex(type);
    if (type != 0 && acc + squares({type}) <= config.accumulators)
      state += hex(copy.get_accumulator(acc));
  }
  return state;
}

void Rig::poke(std::size_t offset, unsigned bits, const Elements& elements) {
  const unsigned nibbles = bits / 4;
  for (std::size_t i = 0; i < elements.size() * nibbles; ++i) {
    std::uint8_t& byte = ram.at(offset + i / 2);
    const unsigned nibble = elements[i / nibbles] >> (i % nibbles * 4) & 15;
    byte = i % 2 ? (byte & 15) | nibble << 4 : nibble;
  }
}

Elements Rig::peek(std::size_t offset, unsigned bits, std::size_t count) const {
  const unsigned nibbles = bits / 4;
  Elements elements(count);
  for (std::size_t i = 0; i < count * nibbles; ++i)
    elements[i / nibbles] |= Bits(ram.at(offset + i / 2) >> (i % 2 * 4) & 15) << (i % nibbles * 4);
  return elements;
}

void Rig::put(unsigned m, Type type, const Elements& elements) {
  must("msettyp", {m, type});
  poke(0, bits_of(type), elements);
  const unsigned size = unit.config().register_bytes();
  for (std::size_t done = 0; done < elements.size() * bits_of(type) / 8; done += size)
    must("mls.1r", {m++, ram_base + done});
}

Elements Rig::get(unsigned m, Type type, std::size_t count) {
  const unsigned size = unit.config().register_bytes();
  for (std::size_t done = 0; done < count * bits_of(type) / 8; done += size)
    must("mss.1r", {m++, ram_base + done});
  return peek(0, bits_of(type), count);
}

void Rig::put_accumulator(unsigned acc, Type type, Elements square) {
  square.resize(square.size() * squares({type}));
  put(0, type, square);
  must("asettyp", {acc, type});
  must("mmov.a.m", {acc, 0});
}

Elements Rig::get_accumulator(unsigned acc) {
  const Type type = must("agettyp", {acc});
  must("msettyp", {0, type});
  must("mmov.m.a", {0, acc});
  return get(0, type, square());
}

unsigned Rig::take_flags() {
  const unsigned flags = *unit.read_csr(Csr::amefflags) | *unit.read_csr(Csr::amexsat) * sat;
  write(Csr::amefflags, 0);
  write(Csr::amexsat, 0);
  return flags;
}

void Rig::write(Csr csr, std::uint64_t value) { REQUIRE(unit.write_csr(csr, value)); }

unsigned Rig::squares(std::initializer_list<Type> types) const {
  unsigned most = 1;
  for (const Type type : types) most = std::max(most, unit.config().unit_bits / bits_of(type));
  return most;
}

bool Rig::fits(std::initializer_list<Type> types) const {
  return std::ranges::all_of(types, [&](Type type) {
    return squares(types) * bits_of(type) <= 8 * unit.config().unit_bits;
  });
}

}  // namespace tilesim::ame_test
