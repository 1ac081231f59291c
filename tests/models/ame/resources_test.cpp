#include <doctest/doctest.h>

#include <list>
#include <random>

#include "models/ame/data_cache.hpp"
#include "models/ame/reservation_table.hpp"

using namespace tilesim::models::ame;

TEST_CASE("a reservation table books the cycles that a search, one by one, finds free") {
  std::mt19937 random(1);
  ReservationTable reservations;
  std::vector<bool> taken(200'000);
  for (std::uint64_t now = 0; now < 100'000; now += random() % 30) {
    const std::uint64_t start = now + random() % 200, cycles = 1 + random() % 16;
    std::uint64_t end = start;
    for (std::uint64_t left = cycles; left != 0; taken.at(end++) = true) left -= !taken.at(end);
    reservations.forget_before(now);
    REQUIRE(reservations.book(start, cycles) == end);
  }
}

TEST_CASE("the data cache hits as a list of recent lines for each set does") {
  std::mt19937 random(1);
  DataCache cache({.bytes = 1024, .ways = 4, .line_bytes = 32});
  std::list<std::uint64_t> sets[8];
  for (int access = 0; access < 20'000; ++access) {
    const std::uint64_t address = random() % 2048, line = address / 32;
    std::list<std::uint64_t>& set = sets[line % 8];
    REQUIRE(cache.is_most_recent(address) == (!set.empty() && set.front() == line));
    const bool was_there = set.remove(line) != 0;
    if (random() % 10 == 0) {
      cache.invalidate(address, 1);
      continue;
    }
    REQUIRE(cache.touch(address) == was_there);
    set.push_front(line);
    if (set.size() > 4) set.pop_back();
  }
}
