#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "sim/base/argument_text.hpp"
#include "sim/base/files.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

// On an AIE2P device every lever saved more than this. A smaller gain here would be chance.
constexpr double least_gain = 0.05;

struct Lever {
  const char* file;
  int bf16_ulps = 0;  ///< How far the words may move.
  std::optional<unsigned> max_stages_after = {};
};

const Lever levers[] = {
    {"l01_unroll_register_arrays.cc"},
    {.file = "l02_no_runtime_calls.cc", .bf16_ulps = 1},
    {"l03_bf16_limbs.cc"},
    {"l04_wide_f32.cc"},
    {"l05_fold_constants.cc"},
    {"l06_restrict_cursors.cc"},
    {"l07_unroll_for_latency.cc"},
    {"l08_fill_the_accumulator.cc"},
    {"l09_split_chains.cc"},
    {"l10_innermost_hot_loop.cc"},
    {"l11_unsigned_trip_count.cc"},
    {"l12_wide_stores.cc"},
    {"l13_unroll_counter_branches.cc"},
    {"l14_vector_epilogue.cc"},
    {"l15_operand_order.cc"},
    {"l16_wide_shuffles.cc"},
    {.file = "l17_stage_cap.cc", .max_stages_after = 5},
    {"l18_two_tiles_one_accumulator.cc"},
    {"l19_one_stream_per_operand.cc"},
    {"l20_batch_reductions.cc"},
    {"l21_port_the_tuned_branch.cc"},
    {"l22_minimum_trip_count.cc"},
    {"l23_native_mmul_shape.cc"},
    {"l24_aligned_granule_stores.cc"},
    {"l25_helpers_in_registers.cc"},
    {"l26_split_gather_from_arithmetic.cc"},
    {"l27_pipeline_the_epilogue.cc"},
    {"l28_add_c_last.cc"},
    {"l29_compile_time_shape.cc"},
};

// The `--arg`s that the file's opening comment gives.
std::vector<Argument> arguments_in(const std::filesystem::path& file, const Signature& entry) {
  constexpr std::string_view label = "// Arguments:";
  const std::string source = read_file(file, max_array_bytes);
  std::istringstream words(source.substr(source.find(label) + label.size()));
  std::vector<Argument> arguments;
  for (const Parameter& parameter : entry.parameters) {
    std::string word;
    words >> word;
    arguments.push_back(parse_argument(word, parameter, 1, arguments.size()).argument);
  }
  return arguments;
}

int largest_bf16_step(const Outcome& a, const Outcome& b, std::size_t output) {
  const auto left = a.words<std::uint16_t>(output), right = b.words<std::uint16_t>(output);
  int largest = 0;
  for (std::size_t at = 0; at < left.size(); ++at) {
    largest = std::max(largest, std::abs(left[at] - right[at]));
  }
  return largest;
}

}  // namespace

TEST_CASE("each lever keeps the words, and lowers the predicted cycles as it did on hardware") {
  for (const Lever& lever : levers) {
    INFO(std::string(lever.file));
    const std::filesystem::path file = source_dir() / "examples/levers" / lever.file;
    BuildRequest request{{{file}}, Architecture::aie2p, {"before", "after"}};
    const Guest guest(request);
    CHECK(guest.kernel.warnings() == "");
    request.max_stages = lever.max_stages_after.value_or(request.max_stages);
    const Guest changed = lever.max_stages_after ? Guest(request) : guest;

    const std::vector<Argument> arguments = arguments_in(file, guest.kernel.entries().front());
    const RunRequest settings{.rounding = aie::Rounding::conv_even, .stack_bytes = 4096};
    const Outcome before = guest.call("before", arguments, settings);
    const Outcome after = changed.call("after", arguments, settings);
    CHECK(before.error_count() == 0);
    CHECK(after.error_count() == 0);

    REQUIRE(before.outputs.size() == 1);
    const auto& [index, output] = *before.outputs.begin();
    CHECK(output.bytes != std::get<Buffer>(arguments[index]).data.bytes);
    CHECK(largest_bf16_step(before, after, index) <= lever.bf16_ulps);

    CHECK(after.cycles[0] <= (1 - least_gain) * before.cycles[0]);
  }
}

}  // namespace tilesim::test
