#include "isa/host.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>
#include <string>

using tilesim::HostLevel;

TEST_CASE("host: the level is the best that Linux lists and TILESIM_HOST allows" *
          doctest::test_suite("fast paths")) {
  std::ifstream cpu("/proc/cpuinfo");
  const std::set<std::string> listed{std::istream_iterator<std::string>(cpu), {}};
  const HostLevel best = listed.contains("avx512bw") ? HostLevel::avx512
                         : listed.contains("avx2")   ? HostLevel::avx2
                                                     : HostLevel::baseline;
  const char* const variable = std::getenv("TILESIM_HOST");
  const std::string cap = variable ? variable : "";
  CHECK(tilesim::host_level() == (cap == "baseline" ? HostLevel::baseline
                                  : cap == "avx2"   ? std::min(best, HostLevel::avx2)
                                                    : best));
}
