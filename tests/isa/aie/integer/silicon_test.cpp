// Integer words that an AIE2 device matched, from Jordan Fogel's xdna-emu project.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

struct Records {
  template <class Word>
  std::vector<Word> words(const std::string& record, const char* array) const {
    return records.at(record).at(array).at("values").get<std::vector<Word>>();
  }

  /// Sets the modes in one call, and runs the record's operation in the next.
  template <class In, class Out>
  void reproduce(const std::string& entry, const std::string& suffix, aie::Rounding rounding = {},
                 aie::Saturation saturation = {}) {
    const std::string record = "vec_" + entry + suffix;
    CAPTURE(record);
    const std::vector<Out> expected = words<Out>(record, "EXP");
    std::vector<Argument> arguments;
    for (const char* array : {"IN", "INA", "INB"}) {
      if (records.at(record).contains(array)) arguments.emplace_back(in(words<In>(record, array)));
    }
    const std::size_t result = 2 + arguments.size();
    arguments.insert(arguments.end(), {out<Out>(expected.size()), number(expected.size())});

    const std::span entries = kernel.entries();
    const std::size_t index = std::ranges::find(entries, entry, &Signature::name) - entries.begin();
    const Step choose{0,
                      {number(static_cast<int>(rounding)), number(static_cast<int>(saturation))}};
    const Outcome outcome{run(kernel, {.steps = {choose, {index, arguments}}})};
    const bool sets_a_mode = rounding != aie::Rounding{} || saturation != aie::Saturation{};
    const bool wraps = entry.find("pack") == 0 && saturation == aie::Saturation::none;
    CHECK(outcome.ids() == (sets_a_mode ? "mode-leak" : wraps ? "wrapped-integer" : ""));
    CHECK(outcome.words<Out>(result) == expected);
    compared += expected.size();
  }

  nlohmann::json records;
  Kernel kernel{{.sources = {{source_dir() / "tests/isa/aie/integer/kernels/silicon.cc"}},
                 .target = Architecture::aie2,
                 .entries = {"choose", "srs_i32", "pack_i16", "ups_i32", "mac_i8", "mac_i16"}}};
  std::size_t compared = 0;
};

TEST_CASE("compiled kernels write every integer word of the AIE2 silicon records") {
  std::ifstream file(source_dir() /
                     "../shared/data/aie2-silicon/silicon_confirmed/sweep_arrays.json");
  if (!file) {
    fmt::print("SKIPPED: the AIE2 silicon records are not here\n");
    return;
  }
  Records silicon{nlohmann::json::parse(file)};
  for (const auto& [saturation_name, saturation] : aie::saturation_names) {
    const std::string suffix = fmt::format("_s{}", static_cast<int>(saturation));
    for (const auto& [rounding_name, rounding] : aie::rounding_names) {
      silicon.reproduce<std::int32_t, std::int16_t>(
          "srs_i32", fmt::format("_r{}{}", static_cast<int>(rounding), suffix), rounding,
          saturation);
    }
    silicon.reproduce<std::int16_t, std::int8_t>("pack_i16", suffix, {}, saturation);
    if (saturation == aie::Saturation::symmetric) continue;
    silicon.reproduce<std::int16_t, std::int32_t>("ups_i32", suffix, {}, saturation);
  }
  silicon.reproduce<std::int8_t, std::int32_t>("mac_i8", "");
  silicon.reproduce<std::int16_t, std::int32_t>("mac_i16", "");
  CHECK(silicon.compared == 1920 + 288 + 96 + 2 * 1536);
}

}  // namespace
}  // namespace tilesim::test
