// Ownership, CSRs, datatype registers, the order of checks, and configuration.
#include <doctest/doctest.h>

#include <algorithm>
#include <stdexcept>

#include "isa/ame/instruction.hpp"
#include "tests/isa/ame/rig.hpp"

namespace tilesim::ame_test {
namespace {

using ame::ContextStatus;
using ame::Field;

constexpr Csr read_only[] = {Csr::amenlen, Csr::ameudsz, Csr::ameown};
constexpr Csr writable[] = {Csr::amestatus, Csr::amestype, Csr::amefflags, Csr::amexsat};
const Config small{.tile = 4};

TEST_CASE("ame: with MS off, every instruction and CSR is illegal") {
  Rig rig(small);
  rig.unit = ame::Unit(small, 64);
  CHECK(rig.unit.status() == ContextStatus::off);
  for (const ame::Instruction& row : ame::instructions()) CHECK(rig.run(row.mnemonic) == "illegal");
  for (const Csr csr : read_only) CHECK_FALSE(rig.unit.read_csr(csr));
  for (const Csr csr : writable)
    CHECK_FALSE((rig.unit.read_csr(csr) || rig.unit.write_csr(csr, 0)));
}

TEST_CASE("ame: without ownership, only acquire, release and the read-only CSRs are legal") {
  Rig rig({.tile = 8, .unit_bits = 16});
  rig.must("ame.release");
  REQUIRE(rig.unit.set_status(ContextStatus::clean));
  for (const ame::Instruction& row : ame::instructions())
    if (row.kind != Kind::ownership) CHECK(rig.run(row.mnemonic) == "illegal");
  for (const Csr csr : writable)
    CHECK_FALSE((rig.unit.read_csr(csr) || rig.unit.write_csr(csr, 0)));
  CHECK(rig.unit.read_csr(Csr::amenlen) == 8);
  CHECK(rig.unit.read_csr(Csr::ameudsz) == 16);
  CHECK(rig.unit.read_csr(Csr::ameown) == 0);
  rig.must("ame.release");
  CHECK(rig.unit.status() == ContextStatus::clean);
}

TEST_CASE("ame: acquire checks its descriptor") {
  constexpr std::uint64_t granted = 1, bad_descriptor = 4 << 1;
  Rig rig(small);
  for (std::uint64_t request = 0; request < 128; ++request) {
    const bool tries = request < 64 && request % 4 == 0;
    const bool waits = std::ranges::count(std::array{1U, 5U, 9U, 13U, 61U}, request);
    rig.must("ame.release");
    CHECK(rig.must("ame.acquire", {request}) == (tries || waits ? granted : bad_descriptor));
    CHECK(rig.unit.read_csr(Csr::ameown) == (tries || waits));
  }
  CHECK(rig.must("ame.acquire", {1ULL << 63}) == bad_descriptor);
  CHECK(Rig(small, 32).must("ame.acquire", {1ULL << 63}) == granted);
}

TEST_CASE("ame: a new grant resets the context, and the owner's request keeps it") {
  Rig rig(small);
  rig.put_accumulator(1, fp32, Elements(16, 7));
  rig.run("mzero.2d.m", {5});
  for (const Csr csr : writable) rig.write(csr, 1);

  CHECK(rig.must("ame.acquire", {0}) == 1);
  CHECK(rig.unit.status() == ContextStatus::dirty);
  for (const Csr csr : writable) CHECK(rig.unit.read_csr(csr) == 1);
  CHECK(hex(rig.get(0, fp32, 1)) == "7");

  CHECK_FALSE(rig.unit.set_status(ContextStatus::off));
  rig.must("ame.release");
  CHECK(rig.unit.status() == ContextStatus::initial);
  CHECK(rig.unit.set_status(ContextStatus::off));
  CHECK(rig.unit.set_status(ContextStatus::dirty));

  CHECK(rig.must("ame.acquire", {0}) == 1);
  for (const Csr csr : writable) CHECK(rig.unit.read_csr(csr) == 0);
  CHECK(hex(rig.get(0, fp32, 1)) == "0");
  CHECK(rig.must("mgettyp", {0}) == 0);
  CHECK(rig.must("agettyp", {1}) == 0);
  CHECK(rig.unit.status() == ContextStatus::initial);
}

TEST_CASE("ame: MS turns Dirty when the context is written, and only then") {
  Rig rig(small);
  rig.must("msettyp", {0, fp32});
  const auto dirties = [&](std::string_view mnemonic,
                           std::initializer_list<std::uint64_t> operands) {
    REQUIRE(rig.unit.set_status(ContextStatus::clean));
    rig.run(mnemonic, operands);
    return rig.unit.status() == ContextStatus::dirty;
  };
  CHECK(dirties("madd.ew", {0, 0, 0}));
  CHECK(dirties("asettyp", {0, fp32}));
  CHECK(dirties("mss.rm", {1, Rig::ram_base}));  // It sets UN.
  CHECK_FALSE(dirties("mss.rm", {0, Rig::ram_base}));
  CHECK_FALSE(dirties("mgettyp", {0}));
  CHECK_FALSE(dirties("mls.rm", {0, 0}));
  rig.write(Csr::amestype, 0);
  CHECK(rig.unit.status() == ContextStatus::dirty);
}

TEST_CASE("ame: CSRs keep their own bits, and flags are sticky") {
  Rig rig(small);
  for (const Csr csr : read_only) CHECK_FALSE(rig.unit.write_csr(csr, 0));
  for (const Csr csr : writable) rig.write(csr, ~0ULL);
  CHECK(rig.unit.read_csr(Csr::amestatus) == 0);
  CHECK(rig.unit.read_csr(Csr::amestype) == 0xFFFFFFFF);

  rig.must("msettyp", {0, fp32});
  CHECK(rig.run("madd.ew.x", {0, 0, 0}) == "UN");
  rig.must("madd.ew", {0, 0, 0});
  CHECK(rig.take_flags() == (nv | dz | of | uf | nx | sat));
  rig.write(Csr::amestatus, 1);
  CHECK(rig.unit.read_csr(Csr::amestatus) == 1);
  rig.write(Csr::amestatus, 2);
  CHECK(rig.unit.read_csr(Csr::amestatus) == 0);
}

TEST_CASE("ame: the datatype registers take the standard datatypes, and no others") {
  Rig rig(small);
  const std::vector<Type>& standard = standard_types();
  for (const auto& [set, get] : {std::pair("msettyp", "mgettyp"), {"asettyp", "agettyp"}}) {
    for (const Type type : standard) {
      rig.must(set, {0, type | 0xFFULL << 32});
      for (unsigned bit = 0; bit < 32; ++bit) {
        const Type neighbour = type ^ 1U << bit;
        if (std::ranges::count(standard, neighbour) == 0)
          CHECK(rig.run(set, {0, neighbour}) == "UN");
      }
      CHECK(rig.must(get, {0}) == type);
    }
    CHECK(rig.refusal(set, {0, 0}) == "UN");
  }
}

TEST_CASE("ame: setting a datatype clears the new group's data, and no other descriptor") {
  Rig rig({.tile = 2});
  rig.put_accumulator(0, int_of(64), {1, 2, 3, 4});
  rig.must("asettyp", {0, int_of(64)});
  CHECK(hex(rig.get_accumulator(0)) == "0 0 0 0");

  rig.must("msettyp", {3, fp16});
  rig.put(1, fp32, Elements(16, 9));
  rig.must("msettyp", {2, fp64});
  CHECK(hex(rig.get(1, fp32, 16)) == "9 9 9 9 0 0 0 0 0 0 0 0 9 9 9 9");
  CHECK(rig.must("mgettyp", {3}) == fp16);
  CHECK(rig.refusal("msettyp", {1, fp64}) == "illegal");
}

TEST_CASE("ame: an unimplemented register traps before an unset datatype sets UN") {
  Rig rig(small);
  for (const ame::Instruction& row : ame::instructions()) {
    INFO(std::string(row.mnemonic));
    std::vector<Field> operands(row.form.begin() + (row.form[0] == Field::x), row.form.end());
    std::erase(operands, Field::fixed);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (operands[i] != Field::m && operands[i] != Field::acc) continue;
      std::array<std::uint64_t, 3> numbers{1, 2, 3};
      numbers[i] = operands[i] == Field::m ? 16 : 4;
      CHECK(rig.refusal(row.mnemonic, {numbers[0], numbers[1], numbers[2]}) == "illegal");
    }
    const bool needs_no_type = row.kind == Kind::ownership || row.mnemonic.ends_with("gettyp") ||
                               row.mnemonic.ends_with("1r") || row.mnemonic.starts_with("mmove");
    if (!needs_no_type) CHECK(rig.refusal(row.mnemonic, {1, 2, 3}) == "UN");
  }
}

TEST_CASE("ame: UN comes after the encoded fields and before the register groups") {
  Rig rig(small);
  for (const char* zip : {"mcolzip.ew", "mcolunzip.ew", "mrowzip.ew", "mrowunzip.ew"})
    CHECK(rig.refusal(zip, {1, 1}) == "illegal");

  // Beside int8, an FP32 operand takes four registers.
  rig.must("msettyp", {0, int_of(8)});
  rig.must("msettyp", {9, fp32});
  rig.put(13, fp32, Elements(16, 0x3FC00000));
  rig.must("asettyp", {0, fp32});
  CHECK(rig.refusal("madd.ew", {0, 13, 1}) == "UN");
  CHECK(rig.refusal("mmax.ew", {0, 13, 0}) == "UN");
  CHECK(rig.refusal("madd.ew", {0, 13, 0}) == "illegal");
  CHECK(rig.refusal("madd.ew", {13, 0, 0}) == "illegal");
  CHECK(rig.refusal("mmulacc.2d", {1, 13, 0}) == "UN");
  CHECK(rig.refusal("mmulacc.2d", {0, 13, 0}) == "illegal");
  CHECK(rig.run("madd.ew", {9, 0, 0}) == "ok");

  // The scalar's conversion is inexact, but its flag must not outlive the trap.
  rig.write(Csr::amestype, fp32);
  CHECK(rig.refusal("madd.ew.x", {13, 0x3FC00000, 0}) == "illegal");

  for (const char* broadcast : {"mcolbcast.ew.x", "mrowbcast.ew.x"}) {
    CHECK(rig.refusal(broadcast, {0, 4, 0}) == "UN");
    CHECK(rig.refusal(broadcast, {9, 4, 13}) == "illegal");
  }

  rig.must("msettyp", {2, fp64});
  CHECK(rig.refusal("madd.ew", {2, 3, 3}) == "UN");
}

TEST_CASE("ame: an impossible configuration is refused with its cause") {
  const auto problem = [](const Config& config) { return config.problem().value_or("none"); };
  CHECK(problem({}) == "none");
  CHECK(problem({.tile = 256, .unit_bits = 128, .csrs = ame::specified_csrs}) == "none");
  CHECK(problem({.tile = 12}) == "the tile size must be a power of two from 2 to 256, not 12");
  CHECK(problem({.tile = 1}).starts_with("the tile size"));
  CHECK(problem({.tile = 1U << 31}).starts_with("the tile size"));
  CHECK(problem({.unit_bits = 0}).starts_with("the unit size"));
  CHECK(problem({.m_registers = 8}).starts_with("the number of M registers"));
  CHECK(problem({.accumulators = 32}).starts_with("the number of accumulators"));
  CHECK(problem({.tile = 2, .unit_bits = 1}) == "an M register must hold at least one byte");

  Config config;
  config.csrs[4] = 0x300;
  CHECK(problem(config).starts_with("amestype must have a custom user CSR number"));
  config.csrs[4] = 0x800;
  CHECK(problem(config) == "amestatus shares its number with another CSR");
  CHECK_THROWS_AS(ame::Unit(config, 64), std::invalid_argument);

  CHECK(ame::find_csr(ame::specified_csrs, 0xCC2) == Csr::amestype);
  CHECK(ame::find_csr(ame::specified_csrs, 0xCC4) == Csr::amefflags);
  CHECK(ame::find_csr(ame::specified_csrs, 0xCC5) == Csr::amexsat);
  CHECK_FALSE(ame::find_csr(ame::specified_csrs, 0x810));
}

}  // namespace
}  // namespace tilesim::ame_test
