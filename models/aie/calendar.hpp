#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace tilesim::models::aie {

/// Entries that come in any order, and are taken cycle by cycle. One that is due within `reach`
/// cycles costs constant time.
template <class Entry>
class Calendar {
 public:
  static constexpr std::uint64_t reach = 2048;

  /// One whose cycle has passed is due at once.
  void add(std::uint64_t cycle, const Entry& entry) {
    cycle = std::max(cycle, today_);
    if (cycle - today_ >= reach) return static_cast<void>(later_.emplace(cycle, entry));
    soon_[cycle % reach].push_back(entry);
    ++soon_count_;
  }

  /// Moves on to the first cycle that has entries, but not past `limit`. Returns where it stops.
  std::uint64_t advance(std::uint64_t limit) {
    if (!later_.empty()) limit = std::min(limit, later_.begin()->first);
    if (soon_count_ == 0) today_ = limit;
    while (today_ < limit && soon_[today_ % reach].empty()) ++today_;
    return today_;
  }

  /// Visits the entries of the cycle that it has stopped at, and drops them.
  void take(const auto& visit) {
    std::vector<Entry>& due = soon_[today_ % reach];
    std::ranges::for_each(due, visit);
    soon_count_ -= due.size();
    due.clear();
    for (; !later_.empty() && later_.begin()->first == today_; later_.erase(later_.begin()))
      visit(later_.begin()->second);
  }

 private:
  std::uint64_t today_ = 0;
  std::vector<std::vector<Entry>> soon_{reach};
  std::size_t soon_count_ = 0;
  std::multimap<std::uint64_t, Entry> later_;
};

}  // namespace tilesim::models::aie
