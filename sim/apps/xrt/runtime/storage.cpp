#include "sim/apps/xrt/runtime/storage.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <cstring>

namespace tilesim::xrt_host {
namespace {

constexpr Trap stale_input{
    "missing-sync", Severity::error,
    "call sync(XCL_BO_SYNC_BO_TO_DEVICE) after the last write, and before the run"};
constexpr Trap stale_result{
    "missing-sync", Severity::error,
    "wait for the run, then call sync(XCL_BO_SYNC_BO_FROM_DEVICE), and only then read"};
// Nothing shows whether a host has looked through its map.
constexpr Trap unseen_result{stale_result.id, Severity::warning, stale_result.advice};

constexpr std::size_t word_bytes = 4, page_bytes = 4096;

std::size_t words_in(std::size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

// Calls `visit` with each bit that is set, from `first` up to `end`.
void for_each_set(const boost::dynamic_bitset<>& bits, std::size_t first, std::size_t end,
                  const auto& visit) {
  for (auto bit = first == 0 ? bits.find_first() : bits.find_next(first - 1); bit < end;
       bit = bits.find_next(bit))
    visit(bit);
}

}  // namespace

void Storage::Unmap::operator()(std::uint8_t* pages) const { munmap(pages, bytes); }

// Those that nobody writes take no memory.
Storage::Pages Storage::zeroed_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<std::uint8_t*>(pages), {bytes}};
}

Storage::Storage(std::size_t bytes, void* memory, SourceLocation place)
    : place(std::move(place)),
      bytes_(bytes),
      device_(zeroed_pages(bytes)),
      own_host_(memory == nullptr ? zeroed_pages(bytes) : Pages(nullptr, {})),
      host_(memory == nullptr ? own_host_.get() : static_cast<std::uint8_t*>(memory)),
      unfetched_(words_in(bytes)),
      is_mapped_(memory != nullptr) {}

Storage::~Storage() try {
  const auto turn = Session::turn();
  if (const auto last = Session::get().last_words.extract(this)) Session::get().tell(last.mapped());
} catch (const std::exception& error) {
  std::fprintf(stderr, "tilesim: %s\n", error.what());
  return;
}

std::uint8_t* Storage::map() {
  is_mapped_ = true;
  update_last_words();
  return host_;
}

std::uint64_t Storage::address() const { return reinterpret_cast<std::uintptr_t>(host_); }

void Storage::forget_results(Extent extent) {
  const std::size_t first = words_in(extent.offset);
  const std::size_t end = extent.end() == bytes_ ? unfetched_.size() : extent.end() / word_bytes;
  if (first < end) unfetched_.reset(first, end - first);
}

void Storage::write(const void* from, Extent extent) {
  std::memmove(host_ + extent.offset, from, extent.bytes);
  forget_results(extent);
}

void Storage::read(void* into, Extent extent) {
  std::memmove(into, host_ + extent.offset, extent.bytes);
  std::size_t count = 0, first = 0;
  for_each_set(unfetched_, extent.offset / word_bytes, words_in(extent.end()), [&](auto word) {
    if (count++ == 0) first = word * word_bytes;
  });
  if (count == 0 || extent.bytes == 0) return;
  Session::get().raise(
      {stale_result, place, 1,
       fmt::format("the host reads {} bytes of this buffer, the first at {}, whose "
                   "results it has not synced back, so it gets the old words",
                   count * word_bytes, first)});
  has_fetched_ = true;  // Once is enough to be told.
  update_last_words();
}

void Storage::sync_to_device(Extent extent) {
  for (std::size_t at = extent.offset; at < extent.end(); at += page_bytes) {
    const std::size_t bytes = std::min(page_bytes, extent.end() - at);
    if (std::memcmp(&device_[at], host_ + at, bytes) != 0)
      std::memcpy(&device_[at], host_ + at, bytes);
  }
  forget_results(extent);
}

bool Storage::is_in_flight(std::size_t word) const {
  return std::ranges::any_of(flights_, [&](const Flight& flight) {
    const std::size_t index = word - flight.first_word;
    return index < flight.written.size() && flight.written[index];
  });
}

void Storage::sync_from_device(Extent extent) {
  std::erase_if(flights_, [](const Flight& flight) { return flight.ticket.is_awaited(); });
  for_each_set(unfetched_, extent.offset / word_bytes, words_in(extent.end()), [&](auto word) {
    if (is_in_flight(word)) return;
    const std::size_t at = word * word_bytes;
    std::memcpy(host_ + at, &device_[at], std::min(word_bytes, bytes_ - at));
    unfetched_.reset(word);
    has_fetched_ = true;
  });
  update_last_words();
}

void Storage::copy(Storage& from, Extent source, std::size_t offset) {
  from.sync_from_device(source);
  from.read(host_ + offset, source);
  sync_to_device({offset, source.bytes});
}

// By word, from the extent's first. Empty if there is none.
boost::dynamic_bitset<> Storage::changed_by_host(Extent extent) const {
  boost::dynamic_bitset<> changed;
  const auto differ = [&](std::size_t at, std::size_t most) {
    return std::memcmp(host_ + at, &device_[at], std::min(most, extent.end() - at)) != 0;
  };
  for (std::size_t page = extent.offset; page < extent.end(); page += page_bytes) {
    if (!differ(page, page_bytes)) continue;
    for (std::size_t at = page; at < std::min(page + page_bytes, extent.end()); at += word_bytes) {
      if (unfetched_[at / word_bytes] || !differ(at, word_bytes)) continue;
      changed.resize(words_in(extent.bytes));
      changed.set((at - extent.offset) / word_bytes);
    }
  }
  return changed;
}

models::aie::HostBuffer Storage::lend(Extent extent) const {
  return {{&device_[extent.offset], words_in(bytes_ - extent.offset) * word_bytes},
          changed_by_host(extent)};
}

void Storage::take_back(Extent extent, models::aie::HostBuffer lent, const Ticket& ticket,
                        bool is_result) {
  const std::size_t first = extent.offset / word_bytes;
  const auto mark = [&](const boost::dynamic_bitset<>& words) {
    for_each_set(words, 0, words.size(), [&](auto word) { unfetched_.set(first + word); });
  };
  mark(lent.written);
  // Words that came after the sequence's end are not among those, but have changed the view.
  if (lent.late_bytes != 0) {
    boost::dynamic_bitset<> late = changed_by_host(extent);
    lent.watched.resize(late.size());
    mark(late - lent.watched);
  }
  if (lent.written.any()) {
    std::erase_if(flights_, [](const Flight& flight) { return flight.ticket.is_awaited(); });
    flights_.push_back({ticket, first, std::move(lent.written)});
    holds_result_ = is_result;
  } else if (lent.is_read) {
    holds_result_ = false;
  }
  if (holds_result_ && !has_fetched_ && !never_fetched_) {
    never_fetched_ = Session::get().judge(
        {unseen_result, place, 1,
         "a run wrote its results to this buffer, and the host never synced them back after a "
         "wait, so its map shows the old words"});
  }
  update_last_words();
}

void Storage::update_last_words() {
  if (is_mapped_ && holds_result_ && !has_fetched_ && never_fetched_) {
    Session::get().last_words.try_emplace(this, *never_fetched_);
  } else {
    Session::get().last_words.erase(this);
  }
}

void Storage::report_stale_input(const std::string& argument, std::uint64_t offset) const {
  Session::get().raise({stale_input, place, 1,
                        fmt::format("the host changed this buffer and did not sync it, so {} reads "
                                    "the old words, the first at byte {}",
                                    argument, offset)});
}

}  // namespace tilesim::xrt_host
