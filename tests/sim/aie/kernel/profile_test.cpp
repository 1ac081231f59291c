#include <doctest/doctest.h>

#include <numeric>

#include "sim/aie/fitted.hpp"
#include "sim/aie/jit/runtime/profile_counters.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

using Counts = std::vector<std::uint64_t>;

template <class Parts>
std::uint64_t sum_of(const Parts& parts) {
  std::uint64_t sum = 0;
  for (const auto& part : parts) sum += part.cycles.total();
  return sum;
}

void check_adds_up(const Outcome& outcome) {
  const std::uint64_t total = std::reduce(outcome.cycles.begin(), outcome.cycles.end());
  const Profile& profile = outcome.profile;
  CHECK(total > 0);
  CHECK(profile.cycles.total() == total);
  CHECK(sum_of(profile.loops) + profile.outside_loops.total() == total);
  CHECK(sum_of(profile.lines) == total);
}

std::uint64_t on_line(const Outcome& outcome, unsigned line, Cause cause) {
  for (const auto& [place, cycles] : outcome.profile.lines) {
    if (place.line == line) return cycles[cause];
  }
  return 0;
}

}  // namespace

TEST_CASE("a profile_counters divides counts by cause, loop and line, hottest first") {
  jit::ProfileCounters profile_counters;
  std::vector<LoopReport> loops(2);
  loops[1].ii = 4;
  CHECK(profile_counters.add_loops(std::vector<LoopReport>(1)) == 0);
  CHECK(profile_counters.add_loops(loops) == 1);
  profile_counters.add_counter(
      {{{"a.cc", 1, 3}, Cause::issue, 2, {}}, {{"a.cc", 5}, Cause::latency, 6, 1}});
  profile_counters.add_counter(
      {{{"a.cc", 1, 9}, Cause::issue, 3, 2}, {{"b.h", 1}, Cause::spill, 1, 2}});
  profile_counters.add_counter({{{"b.h", 7}, Cause::bank, 1, 0}});

  const Profile profile = profile_counters.profile(Counts{1, 10, 0});
  CHECK(profile.cycles[Cause::issue] == 32);
  CHECK(profile.cycles[Cause::latency] == 6);
  CHECK(profile.cycles[Cause::spill] == 10);
  CHECK(profile.outside_loops.total() == 2);
  REQUIRE(profile.loops.size() == 2);
  CHECK(profile.loops[0].schedule.ii == 4);
  CHECK(profile.loops[0].cycles.total() == 40);
  std::string lines;
  for (const auto& [place, cycles] : profile.lines) {
    lines += to_string(place) + '=' + std::to_string(cycles.total()) + ' ';
  }
  CHECK(lines == "a.cc:1=32 b.h:1=10 a.cc:5=6 ");
}

TEST_CASE("a profile covers exactly the windows that `cycles` does") {
  const Guest guest(Architecture::aie2p, R"(#include <string.h>
    extern "C" void f(char* x, int* marks, int n) {
      memset(x, 1, n);
      if (*marks & 1) event0();
      memset(x + 100, 2, n);
      if (*marks & 2) event1();
      memset(x + 200, 3, n);
      if (*marks & 4) { event0(); event1(); }
      memset(x + 300, 4, n);
    })");
  const auto fill = [&](const std::vector<int>& marks, int bytes) {
    Outcome outcome = guest.call({inout(std::vector<char>(400)), in(marks), number(bytes)},
                                 {.calls = static_cast<std::uint32_t>(marks.size())});
    check_adds_up(outcome);
    return outcome;
  };
  // How often each memset is counted shows in what one more byte costs on its line.
  const auto memsets_counted = [&](const std::vector<int>& marks) {
    const Outcome shorter = fill(marks, 10), longer = fill(marks, 11);
    std::vector<double> counted;
    for (const unsigned line : {3, 5, 7, 9}) {
      const double more =
          on_line(longer, line, Cause::runtime_call) - on_line(shorter, line, Cause::runtime_call);
      counted.push_back(more / assumed::routine_cycles_per_byte);
    }
    return counted;
  };
  using Memsets = std::vector<double>;
  CHECK(memsets_counted({0}) == Memsets{1, 1, 1, 1});
  CHECK(memsets_counted({1}) == Memsets{1, 1, 1, 1});
  CHECK(memsets_counted({2}) == Memsets{1, 1, 1, 1});
  CHECK(memsets_counted({3}) == Memsets{0, 1, 0, 0});
  CHECK(memsets_counted({7}) == Memsets{0, 1, 1, 0});
  CHECK(memsets_counted({7, 0, 3}) == Memsets{1, 3, 2, 1});
}

TEST_CASE("a profile counts a stopped call, and leaves out what initialises globals") {
  const Guest guest(Architecture::aie2, R"(
    volatile int seed = 3;
    int table = seed * 5;
    extern "C" void f(volatile int* x) { while (*x != 0) x[1] = table; })");
  check_adds_up(guest.call({inout(std::vector{0, 0})}));
  const Outcome stopped =
      guest.call({in(std::vector{0, 0, 1, 0})}, {.calls = 2, .max_cycles = 999});
  CHECK(stopped.ids() == "cycle-limit");
  check_adds_up(stopped);
}

TEST_CASE("a bundle takes as many cycles as its busiest bank has accesses") {
  // One bundle a trip holds both loads and the store, whether they are plain or operations.
  const Guest guest(Architecture::aie2p, R"(
    extern "C" void plain(v16int32* restrict x, v16int32* restrict y, v16int32* restrict z) {
      for (int i = 0; i < 64; ++i) *z++ = *x++ + *y++;
    }
    extern "C" void granules(v16int32* restrict x, v16int32* restrict y, v16int32* restrict z) {
      using tilesim::op::load_granule;
      for (int i = 0; i < 64; ++i) *z++ = load_granule<v16int32>(x++) + load_granule<v16int32>(y++);
    })",
                    {"plain", "granules"});
  constexpr std::uint64_t trips = 64;
  for (const char* entry : {"plain", "granules"}) {
    INFO(std::string(entry));
    const auto in_banks = [&](std::array<unsigned, 3> banks) {
      std::vector<Argument> arguments;
      for (const unsigned bank : banks) {
        Buffer vectors = inout(std::vector<int>(16 * trips));
        vectors.bank = bank;
        arguments.emplace_back(vectors);
      }
      Outcome outcome = guest.call(entry, arguments);
      check_adds_up(outcome);
      return outcome;
    };
    const Outcome apart = in_banks({0, 1, 2}), together = in_banks({3, 3, 3});
    REQUIRE(apart.profile.loops.size() == 1);
    REQUIRE(apart.profile.loops[0].schedule.ii == 1);
    CHECK(apart.profile.cycles[Cause::bank] == 0);
    CHECK(in_banks({1, 1, 2}).profile.cycles[Cause::bank] == trips);
    CHECK(in_banks({1, 2, 1}).profile.cycles[Cause::bank] == trips);
    CHECK(together.profile.loops[0].cycles[Cause::bank] == 2 * trips);
    CHECK(together.cycles[0] == apart.cycles[0] + 2 * trips);
  }
}

TEST_CASE("a gather stalls when the two copies of its table share a bank") {
  const Guest guest(Architecture::aie2, R"(
    extern "C" void f(int* ab, int* cd, v16int32* entries) {
      load_lut_int32(ab, cd, v16int32{}, *entries);
    })");
  const auto stalls = [&](unsigned second_bank) {
    Buffer ab = in(std::vector<int>(16)), cd = ab;
    ab.bank = 1;
    cd.bank = second_bank;
    const Outcome outcome = guest.call({ab, cd, out<std::int32_t>(16)});
    check_adds_up(outcome);
    return outcome.profile.cycles[Cause::bank];
  };
  CHECK(stalls(2) == 0);
  CHECK(stalls(1) == 2);  // Eight entries, four to a gather.
}

TEST_CASE("each loop's cycles go to that loop, whichever function holds it") {
  const Guest guest(Architecture::aie2p, R"(#include <string.h>
    [[gnu::noinline]] void clear(char* x, int rows, int bytes) {
      for (int row = 0; row < rows; ++row) memset(x + 16 * row, 0, bytes);
    }
    extern "C" void f(char* x, int rows, int bytes) {
      for (int row = 0; row < 2 * rows; ++row) memset(x + 16 * row, 1, bytes);
      clear(x, rows, bytes);
    })");
  const auto profile = [&](int bytes) {
    return guest.call({inout(std::vector<char>(160)), number(5), number(bytes)}).profile;
  };
  const Profile shorter = profile(10), longer = profile(11);
  REQUIRE(longer.loops.size() == 2);
  CHECK(longer.loops[0].schedule.place.line == 6);
  CHECK(longer.loops[1].schedule.place.line == 3);
  const auto added = [&](std::size_t loop) {
    return longer.loops[loop].cycles.total() - shorter.loops[loop].cycles.total();
  };
  CHECK(added(0) == 10 * assumed::routine_cycles_per_byte);
  CHECK(added(1) == 5 * assumed::routine_cycles_per_byte);
}

}  // namespace tilesim::test
