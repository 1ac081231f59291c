#include "tests/isa/aie/api/probes.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace tilesim::test {
namespace {

struct Format {
  int bits;
  bool is_float, is_signed, is_accumulator;
};

Format format_of(const std::string& type) {
  const std::size_t digits = type.find_first_of("0123456789");
  const int bits = digits == std::string::npos ? 32 : std::stoi(type.substr(digits));
  return {bits > 32 ? 64 : bits, type.find("float") != std::string::npos, type[0] != 'u',
          type.starts_with("acc")};
}

/// Floats are cut, and integers wrap.
std::uint64_t encode(Format format, Exact value) {
  if (format.is_float)
    return std::bit_cast<std::uint32_t>(static_cast<float>(value)) >> (32 - format.bits);
  return static_cast<std::uint64_t>(static_cast<__int128>(value)) & (~0ULL >> (64 - format.bits));
}

Exact decode(Format format, std::uint64_t word) {
  if (format.is_float)
    return std::bit_cast<float>(static_cast<std::uint32_t>(word << (32 - format.bits)));
  const int spare = 64 - format.bits;
  if (format.is_signed) return static_cast<std::int64_t>(word << spare) >> spare;
  return word << spare >> spare;
}

std::string guest_type(const Lanes& lanes) {
  if (lanes.size() == 1) return lanes.type;
  return fmt::format("aie::{}<{}, {}>", format_of(lanes.type).is_accumulator ? "accum" : "vector",
                     lanes.type, lanes.size());
}

}  // namespace

std::vector<unsigned char> bytes_of(const Lanes& lanes) {
  const Format format = format_of(lanes.type);
  std::vector<unsigned char> bytes((lanes.size() * format.bits + 7) / 8);
  for (int bit = 0; bit < lanes.size() * format.bits; bit += 4)
    bytes[bit / 8] |= (encode(format, lanes[bit / format.bits]) >> bit % format.bits & 15)
                      << bit % 8;
  return bytes;
}

Lanes tabulate(const std::string& type, int count, const std::function<Exact(int)>& lane) {
  Lanes lanes{type, {}};
  for (int i = 0; i < count; ++i) lanes.values.push_back(lane(i));
  return lanes;
}

Lanes Probes::random(const std::string& type, int count) {
  const Format format = format_of(type);
  return tabulate(type, count, [&](int) -> Exact {
    return format.is_float ? static_cast<int>(generator_() % 127) - 63
                           : decode(format, generator_());
  });
}

Lanes Probes::uniform(const std::string& type, int count, double low, double high) {
  const Format format = format_of(type);
  std::uniform_real_distribution<double> draw(low, high);
  return tabulate(type, count,
                  [&](int) { return decode(format, encode(format, draw(generator_))); });
}

void Probes::add(const std::string& expression, const std::vector<Lanes>& inputs, Lanes expected,
                 double relative, double absolute) {
  Probe probe{subject_, expression, std::move(expected), relative, absolute, {}};
  std::string declarations;
  for (char name = 'a'; const Lanes& input : inputs) {
    declarations +=
        fmt::format("auto* p{0} = (const {1}*)(in + {2}); auto& {0} = *(const {3}*)p{0};\n", name++,
                    input.type, probe.input.size(), guest_type(input));
    std::ranges::copy(bytes_of(input), std::back_inserter(probe.input));
    probe.input.resize((probe.input.size() + 63) / 64 * 64);
    probe.expression += " | " + guest_type(input);
  }
  if (inputs.empty()) probe.input.resize(1);
  // `yes` is a flag that the optimiser cannot know.
  functions_ += fmt::format(R"(
    extern "C" void probe{0}(const uint8* in, uint8* out, int yes) {{
      {1} const auto result = {2};
      static_assert(std::is_same_v<decltype(result), const {3}>);
      *({3}*)out = result;
    }})",
                            probes_.size(), declarations, expression, guest_type(probe.expected));
  probes_.push_back(std::move(probe));
}

void Probes::check(SupportTable* table) const {
  if (probes_.empty()) return;
  std::vector<std::string> entries(probes_.size());
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = fmt::format("probe{}", i);
  const Guest guest(architecture_of(target_),
                    preamble_ + "\n#include <aie_api/aie.hpp>\nusing namespace aie;" + functions_,
                    entries);

  for (std::size_t p = 0; p < probes_.size(); ++p) {
    const Probe& probe = probes_[p];
    const Format format = format_of(probe.expected.type);
    const std::size_t lane_bytes = format.bits / 8;
    const Outcome outcome = guest.call(
        entries[p],
        {in(probe.input), out<std::uint8_t>(probe.expected.size() * lane_bytes), number(1)});
    INFO(target_, ": ", probe.expression);
    for (const Finding& finding : outcome.findings) {
      INFO(finding.message);
      CHECK((finding.trap.severity != Severity::error && finding.trap.id != "mode-leak" &&
             finding.trap.id != "inexact-add"));
    }

    if (table != nullptr) {
      table->note(probe.subject.functions, target_, probe.subject.form,
                  std::ranges::any_of(outcome.findings, is_assumption));
    }

    const std::vector<std::uint8_t> bytes = outcome.words<std::uint8_t>(1);
    std::string first_wrong;
    for (int i = 0; i < probe.expected.size() && first_wrong.empty(); ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[i * lane_bytes], lane_bytes);
      const Exact got = decode(format, word);
      const Exact want =
          format.is_float ? probe.expected[i] : decode(format, encode(format, probe.expected[i]));
      if (!(std::abs(static_cast<double>(got - want)) <=
            probe.absolute + probe.relative * std::abs(static_cast<double>(want)))) {
        first_wrong = fmt::format("lane {} is {}, not {}", i, static_cast<double>(got),
                                  static_cast<double>(want));
      }
    }
    CHECK_MESSAGE(first_wrong.empty(), first_wrong);
  }
}

void sweep(SupportTable table, const std::function<void(Probes&)>& add,
           const std::string& preamble) {
  for (const std::string& target : both_targets) {
    Probes probes(target, preamble);
    add(probes);
    probes.check(&table);
  }
  table.check_docs();
}

}  // namespace tilesim::test
