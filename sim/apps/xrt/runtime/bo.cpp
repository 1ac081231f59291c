#include <fmt/format.h>

#include "sim/apps/xrt/runtime/context.hpp"
#include "sim/errors.hpp"

namespace xrt {
namespace {

using namespace tilesim;
using xrt_host::Extent;
using xrt_host::Session;

constexpr std::size_t page_bytes = 4096;

std::shared_ptr<detail::buffer> allocate(void* memory, std::size_t size, bo::flags flags,
                                         memory_group group, detail::place place) {
  if (size == 0 || size > models::aie::host_address(0))
    throw BadRequest(fmt::format("a buffer must have from 1 byte to 4 GiB, not {} bytes", size));
  if (reinterpret_cast<std::uintptr_t>(memory) % page_bytes != 0)
    throw BadRequest("a buffer's user pointer must be aligned to a page of 4096 bytes");
  auto storage =
      std::make_shared<xrt_host::Storage>(size, memory, SourceLocation{place.file, place.line});
  return std::make_shared<detail::buffer>(
      detail::buffer{std::move(storage), {0, size}, flags, group});
}

// Within the storage.
Extent part_of(const bo& whole, std::size_t size, std::size_t offset, const char* action) {
  const Extent own = whole.own().extent;
  if (offset > own.bytes || size > own.bytes - offset)
    throw BadRequest(fmt::format("cannot {} {} bytes at offset {} of a buffer of {}", action, size,
                                 offset, own.bytes));
  return {own.offset + offset, size};
}

}  // namespace

bo::bo(detail::owner /*owner*/, void* memory, std::size_t size, any_flags kind, memory_group group,
       detail::place place)
    : handle(allocate(memory, size, kind.value, group, place)) {}

bo::bo(const bo& parent, std::size_t size, std::size_t offset)
    : handle(std::make_shared<detail::buffer>(parent.own())) {
  own().extent = part_of(parent, size, offset, "take");
}

std::size_t bo::size() const { return own().extent.bytes; }
std::uint64_t bo::address() const { return own().storage->address() + own().extent.offset; }
bo::flags bo::get_flags() const { return own().flags; }
memory_group bo::get_memory_group() const { return own().group; }

void bo::sync(xclBOSyncDirection direction, std::size_t size, std::size_t offset) {
  const auto turn = Session::turn();
  const Extent extent = part_of(*this, size, offset, "sync");
  if (direction == XCL_BO_SYNC_BO_TO_DEVICE) return own().storage->sync_to_device(extent);
  if (direction == XCL_BO_SYNC_BO_FROM_DEVICE) return own().storage->sync_from_device(extent);
  detail::not_modelled("a sync with a GMIO port");
}

void* bo::map() const {
  const auto turn = Session::turn();
  return own().storage->map() + own().extent.offset;
}

void bo::write(const void* from, std::size_t size, std::size_t offset) {
  const auto turn = Session::turn();
  own().storage->write(from, part_of(*this, size, offset, "write"));
}

void bo::read(void* into, std::size_t size, std::size_t offset) {
  const auto turn = Session::turn();
  own().storage->read(into, part_of(*this, size, offset, "read"));
}

void bo::copy(const bo& from, std::size_t size, std::size_t from_offset, std::size_t offset) {
  const auto turn = Session::turn();
  own().storage->copy(*from.own().storage, part_of(from, size, from_offset, "copy"),
                      part_of(*this, size, offset, "copy").offset);
}

}  // namespace xrt
