#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/aie/jit/runtime/escaped_pointers.hpp"
#include "sim/aie/jit/runtime/guest_pointer.hpp"
#include "sim/aie/jit/runtime/restrict_watch.hpp"
#include "sim/aie/jit/runtime/site.hpp"
#include "sim/report/finding_log.hpp"

namespace tilesim::jit {

/// A part of data memory that has an owner: the stack, a global or a buffer.
struct Region {
  std::string name;
  Extent extent;
};

/// Tile memory as a kernel reaches it: each access goes where silicon would send it, and is checked
/// against its object's bounds.
class GuestMemory final : public aie::Memory {
 public:
  /// The widest value that the IR may load or store at once.
  static constexpr unsigned max_access_bytes = 1024;

  /// Beside 0 and 1, `written` may hold these. Any store wipes them.
  static constexpr std::uint8_t pointer_mark = 2;  ///< A pointer was stored from this byte on.
  static constexpr std::uint8_t unset_mark = 3;    ///< It is of a local that has no value yet.

  /// With no regions, nothing is known of what lies where, and no access strays.
  GuestMemory(std::span<std::uint8_t> bytes, std::vector<Region> regions, report::FindingLog& log);

  /// The host bytes that a plain load or store moves. Outside memory they are a scratch area.
  std::uint8_t* locate(const Site& site, aie::Pointer pointer);

  /// Sets the site at which the calls below report their findings.
  void act_for(const Site& site) {
    site_ = &site;
    banks_reached_ = 0;
  }
  void read(aie::Pointer from, std::span<std::uint8_t> bytes, Purpose purpose) override;
  void write(aie::Pointer to, std::span<const std::uint8_t> bytes, Purpose purpose) override;
  void mean_to_read(aie::Pointer from, unsigned size) override;
  void mean_to_write(aie::Pointer to, unsigned size) override;
  /// The bank_bit()s of the reads and writes since act_for().
  [[nodiscard]] std::uint64_t banks_reached() const { return banks_reached_; }

  /// From now on accesses are held to their restrict promises, or not if `watch` is null.
  void watch_restrict(RestrictWatch* watch);

  /// A pointer leaves as a bare address. If it has been stored, `place` is where.
  void keep_pointer(aie::Pointer pointer, aie::Pointer place);
  /// The pointer that left as this address, or 0. If it has been loaded, `place` is from where.
  [[nodiscard]] aie::Pointer recall_pointer(std::uint64_t address, aie::Pointer place);

  /// The addresses of the next table lookup were made from these pointers, if from any.
  void name_tables(std::span<const aie::Register> pointers) { tables_ = pointers; }

  /// In an array: the memory on that side of the `neighbourhood`.
  void add_neighbour(unsigned side, std::span<std::uint8_t> bytes);
  /// Accesses to a buffer raise `trap` from now on, or nothing if that is null.
  void forbid(Extent buffer, const Trap* trap);
  void stop_checking_ownership() { checks_ownership_ = false; }
  /// Raises `uncleared-object` at a load of bytes of the buffer that have not been stored, until
  /// all have been or until it is called again with `expects` false.
  void expect_stores_first(Extent buffer, bool expects);
  /// The observer hears of each access to those buffers, and of some others.
  using Observer = std::function<void(const Site& site, Extent access, bool writes)>;
  void observe(std::span<const Extent> buffers, Observer observer);

  // For the host's side, with no checks.
  std::span<std::uint8_t> bytes(Extent extent) {
    return memories_[side_of(extent)].subspan(extent.begin % data_memory.size, extent.size);
  }
  /// A flag for each byte, which the kernel's stores set.
  std::span<std::uint8_t> written(Extent extent) {
    return std::span(written_->flags).subspan(extent.begin - data_memory.begin, extent.size);
  }

  /// A count for each 32 bytes of data memory. Where it is zero, an aligned access inside its own
  /// object needs no check, and only sets `written`.
  static constexpr unsigned guard_shift = 5;
  [[nodiscard]] const std::uint8_t* guards() const { return guards_.data(); }
  /// Whether every count is zero from one offset in data memory to another.
  [[nodiscard]] bool is_unguarded(std::uint64_t begin, std::uint64_t end) const;
  /// For the same cells and one more: the high half of a pointer to the region that fills it, or 0.
  /// Machine code's addresses get their object from this.
  [[nodiscard]] const std::uint32_t* owners();

 private:
  static unsigned side_of(Extent extent) {
    return std::min((extent.begin - neighbourhood.begin) / data_memory.size, 3U);
  }

  void add_guard(Extent extent, int change);
  bool is_in_memory(Extent access, bool writes);
  [[nodiscard]] bool is_in_object(aie::Pointer pointer, Extent access) const;
  [[nodiscard]] aie::Pointer into_its_table(Extent entry) const;
  void raise_stray(aie::Pointer pointer, Extent access, bool writes);
  void check_ownership(aie::Pointer pointer, Extent access, bool writes);
  void record(Extent access, bool writes);
  void check_stores_first(Extent access, bool writes);
  void judge(aie::Pointer pointer, Extent access, bool writes);
  void watch(Extent access, bool writes);

  [[nodiscard]] const Region* region_at(std::uint32_t address) const;
  [[nodiscard]] std::string describe(std::uint32_t address, aie::Pointer pointer = {}) const;

  std::array<std::span<std::uint8_t>, 4> memories_;
  std::vector<std::pair<Extent, const Trap*>> forbidden_;
  bool checks_ownership_ = true;
  struct Unwritten {
    Extent buffer;
    std::ptrdiff_t bytes_left;
  };
  std::vector<Unwritten> unwritten_;
  Observer observer_;
  // Host code sets these by whole vectors, and may look past the end for marks.
  struct alignas(64) Written {
    std::array<std::uint8_t, data_memory.size + max_access_bytes> flags{};
  };
  std::unique_ptr<Written> written_ = std::make_unique<Written>();
  std::array<std::uint8_t, (data_memory.size >> guard_shift)> guards_{};
  int guarded_extents_ = 0;
  std::vector<std::uint32_t> owners_;
  std::vector<Region> regions_;
  report::FindingLog& log_;
  const Site* site_ = nullptr;
  std::uint64_t banks_reached_ = 0;
  std::array<std::uint8_t, max_access_bytes> scratch_{};

  RestrictWatch* restricts_ = nullptr;
  EscapedPointers escaped_;
  std::span<const aie::Register> tables_;
};

}  // namespace tilesim::jit
