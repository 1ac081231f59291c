#include "sim/aie/design/lower/buffer_allocation.hpp"

#include <fmt/format.h>

#include <algorithm>

// The rules of mlir-aie's aie-assign-buffer-addresses. It keeps a kernel's globals in whatever the
// buffers leave, while we have placed them already, so here the buffers step around them.
namespace tilesim::design {
namespace {

using Taken = std::map<std::int64_t, std::int64_t>;  // From where to where.

constexpr std::int64_t core_bus_bytes = 32, word_bytes = 4;

class TileMemory {
 public:
  TileMemory(const Design& design, TileId tile, std::span<const jit::Extent> globals)
      : traits_(tile.traits()),
        bank_bytes_(traits_.memory_bytes / traits_.banks),
        is_core_(tile.kind() == TileKind::compute),
        vector_bytes_(aie::widest_access_bytes(design.topology.device.architecture)),
        stack_bytes_(design.cores.contains(tile) ? design.cores.at(tile).stack_bytes : 0) {
    for (const jit::Extent block : globals)
      taken_[block.begin - jit::data_memory.begin] = block.end() - jit::data_memory.begin;
    for (unsigned bank = 0; bank < traits_.banks; ++bank) tops_.push_back(bank * bank_bytes_);
    tops_[0] = stack_bytes_;
  }

  /// Takes the buffers that state an address. False if one lies past the end.
  bool fix(std::span<TileBuffer* const> buffers) {
    std::vector<const TileBuffer*> fixed;
    for (const TileBuffer* buffer : buffers) {
      if (!buffer->address) continue;
      if (*buffer->address + buffer->type.bytes() > traits_.memory_bytes) return false;
      check_fixed(*buffer, fixed);
      fixed.push_back(buffer);
      take(*buffer, *buffer->address);
    }
    return true;
  }

  /// Gives an address to a buffer that states a bank. One larger than a bank need only start there.
  bool pin(TileBuffer& buffer) {
    const std::int64_t begin = *buffer.bank * bank_bytes_;
    const std::int64_t last =
        begin + bank_bytes_ - (buffer.type.bytes() > bank_bytes_ ? 1 : buffer.type.bytes());
    for (const std::int64_t from : {tops_[*buffer.bank], begin}) {
      if (const auto start = first_fit(buffer, from); start && start <= last) {
        take(buffer, *start);
        buffer.address = *start;
        return true;
      }
    }
    return false;
  }

  /// An address for each buffer, by one scheme. Fewer if they do not fit.
  [[nodiscard]] std::vector<std::int64_t> lay_out(std::span<TileBuffer* const> buffers,
                                                  Allocation scheme) const {
    TileMemory trial = *this;
    std::vector<std::int64_t> addresses;
    for (const TileBuffer* buffer : buffers) {
      const auto start = scheme == Allocation::by_bank ? trial.in_next_bank(*buffer)
                                                       : trial.first_fit(*buffer, trial.floor_);
      if (!start) break;
      trial.take(*buffer, addresses.emplace_back(*start));
      if (scheme == Allocation::sequential) trial.floor_ = *start + buffer->type.bytes();
    }
    return addresses;
  }

 private:
  void check_fixed(const TileBuffer& buffer, std::span<const TileBuffer* const> others) const {
    const std::int64_t begin = *buffer.address, end = begin + buffer.type.bytes();
    const auto fail = [&](const std::string& what) {
      exceed(buffer.place, fmt::format("'{}', at {:#x}, {}", buffer.name, begin, what));
    };
    if (begin < stack_bytes_) fail(fmt::format("overlaps the {}-byte stack", stack_bytes_));
    // Older releases, and IREE, count a memory tile's banks otherwise.
    if (is_core_ && buffer.bank && begin / bank_bytes_ != *buffer.bank)
      fail(fmt::format("is not in bank {}", *buffer.bank));
    if (const auto unit = is_core_ ? core_bus_bytes : word_bytes;
        buffer.is_aligned && begin % unit != 0)
      fail(fmt::format("is not at a multiple of {} bytes, and lacks 'aligned = false'", unit));
    const auto clash = first_after(begin);
    if (clash == taken_.end() || clash->first >= end) return;
    const auto other = std::ranges::find(others, clash->first, &TileBuffer::address);
    fail(other != others.end()
             ? fmt::format("overlaps '{}'", (*other)->name)
             : fmt::format("overlaps the kernels' globals, which tilesim keeps at {:#x}",
                           clash->first));
  }

  // The first stretch that ends past that address.
  [[nodiscard]] Taken::const_iterator first_after(std::int64_t address) const {
    const auto next = taken_.upper_bound(address);
    return next != taken_.begin() && std::prev(next)->second > address ? std::prev(next) : next;
  }

  void take(const TileBuffer& buffer, std::int64_t start) {
    const std::int64_t end = start + buffer.type.bytes();
    if (start == end) return;
    taken_[start] = end;
    tops_[start / bank_bytes_] = std::max(tops_[start / bank_bytes_], end);
  }

  [[nodiscard]] std::optional<std::int64_t> first_fit(const TileBuffer& buffer,
                                                      std::int64_t from) const {
    const std::int64_t size = buffer.type.bytes();
    std::int64_t unit = word_bytes;
    if (is_core_ && buffer.is_aligned)
      unit = size >= vector_bytes_ ? vector_bytes_ : core_bus_bytes;
    const auto aligned = [&](std::int64_t at) { return (at + unit - 1) / unit * unit; };
    std::int64_t start = aligned(std::max(from, stack_bytes_));
    for (auto next = first_after(start); next != taken_.end() && next->first < start + size; ++next)
      start = std::max(start, aligned(next->second));
    return start + size <= traits_.memory_bytes ? std::optional(start) : std::nullopt;
  }

  // The banks take turns. No buffer may lie across two, whoever placed it.
  std::optional<std::int64_t> in_next_bank(const TileBuffer& buffer) {
    const auto end_of = [&](unsigned bank) { return (bank + 1) * bank_bytes_; };
    for (unsigned bank = 0; bank < traits_.banks; ++bank) {
      if (tops_[bank] > end_of(bank)) return std::nullopt;
    }
    for (unsigned tries = 0; tries < traits_.banks; ++tries) {
      const unsigned bank = turns_++ % traits_.banks;
      const auto start = first_fit(buffer, tops_[bank]);
      if (start && *start + buffer.type.bytes() <= end_of(bank)) return start;
    }
    return std::nullopt;
  }

  const models::aie::TileTraits& traits_;
  std::int64_t bank_bytes_;
  bool is_core_;
  std::int64_t vector_bytes_, stack_bytes_;
  Taken taken_;
  std::vector<std::int64_t> tops_;  // The end of the last buffer that starts in each bank.
  unsigned turns_ = 0;
  std::int64_t floor_ = 0;
};

bool fit(TileMemory memory, std::vector<TileBuffer*> buffers, std::span<const Allocation> schemes) {
  if (!memory.fix(buffers)) return false;
  for (TileBuffer* buffer : buffers) {
    if (schemes[0] == Allocation::sequential || buffer->address || !buffer->bank) continue;
    if (!memory.pin(*buffer)) return false;
  }
  std::erase_if(buffers, [](const TileBuffer* buffer) { return buffer->address.has_value(); });
  // The same sort as mlir-aie's, which is not stable, so that equal sizes fall in the same order.
  std::ranges::sort(buffers, std::greater(),
                    [](const TileBuffer* buffer) { return buffer->type.bytes(); });
  for (const Allocation scheme : schemes) {
    const std::vector<std::int64_t> addresses = memory.lay_out(buffers, scheme);
    if (addresses.size() != buffers.size()) continue;
    for (std::size_t at = 0; at < buffers.size(); ++at) buffers[at]->address = addresses[at];
    return true;
  }
  return false;
}

// What a core's `data_size` reserves beyond its globals.
TileBuffer spare_data(const Design& design, TileId tile, std::uint32_t of_globals) {
  const auto core = design.cores.find(tile);
  const bool has_core = core != design.cores.end();
  const Place& place = has_core ? core->second.op->place : design.op->place;
  const std::uint32_t reserved =
      has_core ? core->second.data_bytes.value_or(of_globals) : of_globals;
  if (reserved < of_globals)
    exceed(place, fmt::format("the kernels' globals need a data_size of {}", of_globals));
  const MemRef bytes{&scalar_type({Term::Kind::word, "i8", place}), {reserved - of_globals}, {1}};
  return {"the rest of data_size", place, tile, bytes};
}

void allocate_tile(const Design& design, TileId tile, std::vector<TileBuffer*> buffers,
                   std::span<const jit::Extent> globals) {
  std::uint32_t of_globals = 0;
  for (const jit::Extent block : globals) of_globals += block.size;
  TileBuffer reserve = spare_data(design, tile, of_globals);
  if (reserve.type.count() != 0) buffers.push_back(&reserve);
  const auto asked = design.schemes.find(tile);
  const std::vector schemes =
      asked != design.schemes.end()
          ? std::vector{asked->second}
          : std::vector{Allocation::by_bank, Allocation::sequential, Allocation::first_fit};
  if (fit({design, tile, globals}, buffers, schemes)) return;

  std::ranges::stable_sort(buffers, std::greater(),
                           [](const TileBuffer* buffer) { return buffer->type.bytes(); });
  std::string sizes;
  if (design.cores.contains(tile))
    sizes += fmt::format("\n{:10}  the stack", design.cores.at(tile).stack_bytes);
  if (of_globals != 0) sizes += fmt::format("\n{:10}  the kernels' globals", of_globals);
  for (const TileBuffer* buffer : buffers) {
    sizes += fmt::format("\n{:10}  {}", buffer->type.bytes(), buffer->name);
    if (buffer->bank) sizes += fmt::format(", in bank {}", *buffer->bank);
  }
  exceed(buffers.front()->place,
         fmt::format("the buffers do not fit in the {} bytes of tile {}{}:{}",
                     tile.traits().memory_bytes, to_string(tile),
                     schemes.back() == Allocation::by_bank ? ", each within a bank" : "", sizes));
}

}  // namespace

void allocate_buffers(Design& design,
                      const std::map<TileId, std::span<const jit::Extent>>& globals) {
  // mlir-aie declares the objects of FIFOs before all other buffers.
  std::map<TileId, std::vector<TileBuffer*>> by_tile;
  for (std::size_t at = 0; at < design.buffers.size(); ++at) {
    TileBuffer& buffer = design.buffers[(design.declared_buffers + at) % design.buffers.size()];
    by_tile[buffer.tile].push_back(&buffer);
  }
  for (const auto& [tile, buffers] : by_tile) {
    allocate_tile(design, tile, buffers,
                  globals.contains(tile) ? globals.at(tile) : std::span<const jit::Extent>());
  }
}

}  // namespace tilesim::design
