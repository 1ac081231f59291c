#pragma once

#include "models/aie/dispatch.hpp"
#include "sim/apps/xrt/runtime/session.hpp"

namespace tilesim::xrt_host {

/// A dispatch, among those of its context. They end in order, so a wait for one is a wait for all
/// that came before.
struct Ticket {
  std::uint64_t number = 0;
  std::shared_ptr<std::uint64_t> latest_awaited = std::make_shared<std::uint64_t>();

  [[nodiscard]] bool is_awaited() const { return number <= *latest_awaited; }
  void await() const { *latest_awaited = std::max(*latest_awaited, number); }
};

struct Extent {
  std::size_t offset, bytes;

  [[nodiscard]] std::size_t end() const { return offset + bytes; }
};

/// The memory of a buffer and of its sub-buffers, as the host sees it and as the array does.
class Storage {
 public:
  /// The host's view is `memory`, unless that is null.
  Storage(std::size_t bytes, void* memory, SourceLocation place);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  const SourceLocation place;  ///< Where the host made it.

  std::uint8_t* map();
  void write(const void* from, Extent extent);
  void read(void* into, Extent extent);
  void sync_to_device(Extent extent);
  /// Brings the results of the dispatches that have been waited for.
  void sync_from_device(Extent extent);
  /// Through the host, with a sync before and after.
  void copy(Storage& from, Extent source, std::size_t offset);

  [[nodiscard]] std::uint64_t address() const;
  /// What a dispatch gets: the array's view from there to its end, with the words that the host
  /// has changed and not synced under watch. The offset must be whole words.
  [[nodiscard]] models::aie::HostBuffer lend(Extent extent) const;
  /// `is_result` says that what it wrote here is of use only to the host.
  void take_back(Extent extent, models::aie::HostBuffer lent, const Ticket& ticket, bool is_result);
  void report_stale_input(const std::string& argument, std::uint64_t offset) const;

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::uint8_t* pages) const;
  };
  using Pages = std::unique_ptr<std::uint8_t[], Unmap>;
  static Pages zeroed_pages(std::size_t bytes);

  /// What a dispatch wrote, which the host may not have waited for.
  struct Flight {
    Ticket ticket;
    std::size_t first_word;
    boost::dynamic_bitset<> written;
  };

  [[nodiscard]] boost::dynamic_bitset<> changed_by_host(Extent extent) const;
  void forget_results(Extent extent);
  [[nodiscard]] bool is_in_flight(std::size_t word) const;
  void update_last_words();

  std::size_t bytes_;
  Pages device_, own_host_;
  std::uint8_t* host_;
  boost::dynamic_bitset<> unfetched_;  // By word: the array wrote it, and the host's view is older.
  std::vector<Flight> flights_;
  bool is_mapped_, holds_result_ = false, has_fetched_ = false;
  std::optional<Notice> never_fetched_;
};

}  // namespace tilesim::xrt_host
