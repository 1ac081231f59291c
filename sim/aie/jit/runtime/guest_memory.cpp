#include "sim/aie/jit/runtime/guest_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/aie/design_traps.hpp"

namespace tilesim::jit {
namespace {

std::string access_name(std::uint32_t bytes, bool writes) {
  return fmt::format("{}-byte {}", bytes, writes ? "store" : "load");
}

}  // namespace

GuestMemory::GuestMemory(std::span<std::uint8_t> bytes, std::vector<Region> regions,
                         report::FindingLog& log)
    : memories_{{{}, {}, {}, bytes}}, regions_(std::move(regions)), log_(log) {}

const std::uint32_t* GuestMemory::owners() {
  constexpr std::uint32_t cell_bytes = 1 << guard_shift;
  owners_.resize(guards_.size() + 1);
  // Host code only goes inline within an object, and none can be as large as all of memory.
  constexpr std::uint32_t half = data_memory.size / 2;
  const std::vector<Region> halves{{"", {data_memory.begin, half}},
                                   {"", {data_memory.begin + half, half}}};
  for (const auto& [name, extent] : regions_.empty() ? halves : regions_) {
    if (!data_memory.contains(extent)) continue;
    const std::uint32_t first = (extent.begin - data_memory.begin + cell_bytes - 1) / cell_bytes;
    for (std::uint32_t cell = first; cell < (extent.end() - data_memory.begin) / cell_bytes; ++cell)
      owners_[cell] = pointer_to(extent).bits >> object_offset_shift;
  }
  return owners_.data();
}

void GuestMemory::add_neighbour(unsigned side, std::span<std::uint8_t> bytes) {
  memories_.at(side) = bytes;
}

void GuestMemory::forbid(Extent buffer, const Trap* trap) {
  const int before = std::erase_if(
      forbidden_, [&](const auto& entry) { return entry.first.begin == buffer.begin; });
  if (trap != nullptr) forbidden_.emplace_back(buffer, trap);
  add_guard(buffer, (trap != nullptr) - before);
}

void GuestMemory::expect_stores_first(Extent buffer, bool expects) {
  if (!data_memory.contains(buffer)) return;
  const int before = std::erase_if(
      unwritten_, [&](const Unwritten& each) { return each.buffer.begin == buffer.begin; });
  if (expects) unwritten_.push_back({buffer, std::ranges::count(written(buffer), 0)});
  add_guard(buffer, expects - before);
}

void GuestMemory::observe(std::span<const Extent> buffers, Observer observer) {
  for (const Extent buffer : buffers) add_guard(buffer, 1);
  observer_ = std::move(observer);
}

void GuestMemory::add_guard(Extent extent, int change) {
  if (change == 0 || extent.size == 0 || !data_memory.contains(extent)) return;
  const unsigned first = (extent.begin - data_memory.begin) >> guard_shift;
  const unsigned last = (extent.end() - 1 - data_memory.begin) >> guard_shift;
  for (std::uint8_t& guard : std::span(guards_).subspan(first, last + 1 - first)) guard += change;
  guarded_extents_ += change;
}

bool GuestMemory::is_unguarded(std::uint64_t begin, std::uint64_t end) const {
  const auto* last = guards_.begin() + ((end + (1 << guard_shift) - 1) >> guard_shift);
  return guarded_extents_ == 0 ||
         std::accumulate(guards_.begin() + (begin >> guard_shift), last, std::uint8_t{0},
                         std::bit_or<std::uint8_t>()) == 0;
}

std::uint8_t* GuestMemory::locate(const Site& site, aie::Pointer pointer) {
  site_ = &site;
  const Extent meant{pointer.address(), site.bytes};
  const Extent access{meant.begin & ~(site.granule - 1), site.bytes};
  if (!is_in_memory(access, site.writes)) {
    std::fill_n(scratch_.begin(), site.bytes, 0);
    return scratch_.data();
  }
  if (access.begin != meant.begin) {
    log_.raise(trap::address_truncation, site.place, [&] {
      return fmt::format("{} at {} is not {}-byte aligned, so it went to {:#x}",
                         access_name(site.bytes, site.writes), describe(meant.begin, pointer),
                         site.granule, access.begin);
    });
    if (site.granule < 16) {
      log_.raise(trap::assumed_semantics, site.place,
                 [] { return "a misaligned scalar access is taken to drop low address bits"; });
    }
  }
  // Where truncation alone moved an access out of its buffer, that finding is enough.
  if (!is_in_object(pointer, access) && !is_in_object(pointer, meant)) {
    raise_stray(pointer, meant, site.writes);
  }
  if (!forbidden_.empty()) check_ownership(pointer, access, site.writes);
  record(access, site.writes);
  return bytes(access).data();
}

void GuestMemory::read(aie::Pointer from, std::span<std::uint8_t> bytes, Purpose purpose) {
  const Extent access{from.address(), static_cast<std::uint32_t>(bytes.size())};
  // The granule after the last one of memory is a harmless over-read like any other.
  const bool is_overhang = purpose == Purpose::covering && access.begin == data_memory.end();
  if (is_overhang || !is_in_memory(access, false)) {
    std::ranges::fill(bytes, 0);
    return;
  }
  banks_reached_ |= bank_bit(from);
  if (purpose == Purpose::exact) judge(from, access, false);
  std::ranges::copy(this->bytes(access), bytes.begin());
}

void GuestMemory::write(aie::Pointer to, std::span<const std::uint8_t> bytes, Purpose purpose) {
  const Extent access{to.address(), static_cast<std::uint32_t>(bytes.size())};
  const bool is_overhang = purpose == Purpose::covering && access.begin == data_memory.end();
  if (is_overhang || !is_in_memory(access, true)) return;
  banks_reached_ |= bank_bit(to);
  if (purpose == Purpose::exact) judge(to, access, true);
  std::ranges::copy(bytes, this->bytes(access).begin());
}

void GuestMemory::mean_to_read(aie::Pointer from, unsigned size) {
  const Extent access{from.address(), size & aie::Pointer::address_mask};
  const bool is_lookup = site_->row != nullptr && site_->row->effect == aie::Effect::gathers;
  if (is_in_memory(access, false)) judge(is_lookup ? into_its_table(access) : from, access, false);
}

// Where no table holds the entry, the nearest one below it is taken to be the one that was meant.
aie::Pointer GuestMemory::into_its_table(Extent entry) const {
  Extent meant;
  for (const aie::Register& pointer : tables_) {
    const Extent table = object_of({pointer.get<std::uint64_t>(0)});
    if (table.size == 0) return with_no_object(entry.begin);
    if (meant.size == 0 || entry.begin - table.begin < entry.begin - meant.begin) meant = table;
  }
  return meant.size == 0 ? with_no_object(entry.begin)
                         : pointer_to(meant) + static_cast<std::int32_t>(entry.begin - meant.begin);
}

void GuestMemory::mean_to_write(aie::Pointer to, unsigned size) {
  const Extent access{to.address(), size & aie::Pointer::address_mask};
  if (is_in_memory(access, true)) judge(to, access, true);
}

void GuestMemory::watch_restrict(RestrictWatch* watch) {
  add_guard(data_memory, (watch != nullptr) - (restricts_ != nullptr));
  restricts_ = watch;
}

void GuestMemory::keep_pointer(aie::Pointer pointer, aie::Pointer place) {
  escaped_.note(pointer);
  const Extent first_byte{place.address(), 1};
  if (!data_memory.contains(first_byte)) return;
  written(first_byte)[0] = pointer_mark;
  escaped_.note_at(place.address(), pointer);
}

aie::Pointer GuestMemory::recall_pointer(std::uint64_t address, aie::Pointer place) {
  const Extent first_byte{place.address(), 1};
  const bool is_as_stored =
      data_memory.contains(first_byte) && written(first_byte)[0] == pointer_mark;
  const aie::Pointer* known = escaped_.find(address, is_as_stored ? place.address() : 0);
  return known != nullptr ? *known : aie::Pointer();
}

bool GuestMemory::is_in_memory(Extent access, bool writes) {
  if (data_memory.contains(access)) return true;
  if (neighbourhood.contains(access) &&
      access.begin % data_memory.size + access.size <= memories_[side_of(access)].size() &&
      access.size != 0) {
    return true;
  }
  log_.raise(trap::out_of_bounds, site_->place, [&] {
    return fmt::format("{} at {:#x} lies outside data memory, {:#x} to {:#x}",
                       access_name(access.size, writes), access.begin, data_memory.begin,
                       data_memory.end() - 1);
  });
  return false;
}

bool GuestMemory::is_in_object(aie::Pointer pointer, Extent access) const {
  if (regions_.empty()) return true;
  if (const Extent object = object_of(pointer); object.size != 0) return object.contains(access);
  const Region* region = region_at(access.begin);
  return region != nullptr && region->extent.contains(access);
}

void GuestMemory::raise_stray(aie::Pointer pointer, Extent access, bool writes) {
  log_.raise(writes ? trap::out_of_bounds : trap::read_past_buffer, site_->place, [&] {
    const Extent object = object_of(pointer);
    const std::string what =
        fmt::format("{} at {}", access_name(access.size, writes), describe(access.begin, pointer));
    if (object.size == 0) return what + " is not inside any one buffer";
    const Region* landed = region_at(access.begin < object.begin ? access.begin : access.end() - 1);
    return fmt::format("{} reaches outside those {} bytes{}", what, object.size,
                       landed == nullptr ? "" : ", into " + landed->name);
  });
}

void GuestMemory::check_ownership(aie::Pointer pointer, Extent access, bool writes) {
  if (regions_.empty() && !writes)
    return;  // It may be a pipeline's load past another buffer's end.
  for (const auto& [buffer, trap] : forbidden_) {
    // An access that strayed here from another buffer has its own finding.
    if (!checks_ownership_ || !buffer.contains(access) || !is_in_object(pointer, access)) continue;
    log_.raise(*trap, site_->place, [&] {
      return fmt::format("{} at {}, which the core has not acquired",
                         access_name(access.size, writes), describe(access.begin, pointer));
    });
  }
}

void GuestMemory::record(Extent access, bool writes) {
  if (observer_) observer_(*site_, access, writes);
  if (!unwritten_.empty()) check_stores_first(access, writes);
  if (writes && access.begin >= data_memory.begin) std::ranges::fill(written(access), 1);
  if (restricts_ != nullptr) watch(access, writes);
}

void GuestMemory::check_stores_first(Extent access, bool writes) {
  const auto found = std::ranges::find_if(
      unwritten_, [&](const Unwritten& each) { return each.buffer.contains(access); });
  if (found == unwritten_.end()) return;
  const std::ptrdiff_t fresh = std::ranges::count(written(access), 0);
  if (writes) {
    found->bytes_left -= fresh;
    if (found->bytes_left <= 0) expect_stores_first(found->buffer, false);
  } else if (fresh != 0) {
    log_.raise(trap::uncleared_object, site_->place, [&] {
      return fmt::format("{} at {}, which holds whatever was there before the acquire",
                         access_name(access.size, writes), describe(access.begin));
    });
  }
}

void GuestMemory::judge(aie::Pointer pointer, Extent access, bool writes) {
  if (!is_in_object(pointer, access)) raise_stray(pointer, access, writes);
  if (!forbidden_.empty()) check_ownership(pointer, access, writes);
  record(access, writes);
}

void GuestMemory::watch(Extent access, bool writes) {
  const std::string* local = restricts_->breach(site_->scopes, access, writes);
  if (local == nullptr) return;
  log_.raise(local->empty() ? trap::broken_restrict_promise : trap::broken_local_restrict,
             site_->place, [&] {
               return fmt::format(
                   "{} at {} shares bytes with another pointer, though restrict{} rules that out",
                   access_name(access.size, writes), describe(access.begin),
                   local->empty() ? "" : " on " + *local);
             });
}

const Region* GuestMemory::region_at(std::uint32_t address) const {
  const auto found = std::ranges::find_if(
      regions_, [&](const Region& region) { return region.extent.contains({address, 1}); });
  return found == regions_.end() ? nullptr : &*found;
}

std::string GuestMemory::describe(std::uint32_t address, aie::Pointer pointer) const {
  const Extent object = object_of(pointer);
  const Region* region = region_at(object.size != 0 ? object.begin : address);
  if (region == nullptr && object.size == 0) return fmt::format("{:#x}", address);
  const bool is_local =
      object.size != 0 && (region == nullptr || region->extent.begin != object.begin ||
                           region->extent.size != object.size);
  const auto offset =
      static_cast<std::int32_t>(address - (is_local ? object.begin : region->extent.begin));
  return fmt::format("{:#x} (byte {} of {})", address, offset, is_local ? "a local" : region->name);
}

}  // namespace tilesim::jit
