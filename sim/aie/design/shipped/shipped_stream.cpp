#include "sim/aie/design/shipped/shipped_stream.hpp"

#include <fmt/format.h>
#include <llvm/Support/Endian.h>

#include "sim/aie/design/design_request.hpp"
#include "sim/aie/design/image/read_container.hpp"
#include "sim/aie/design/lower/sequence.hpp"
#include "sim/aie/design/shipped/register_image.hpp"

namespace tilesim::design {

using namespace models::aie;

ShippedStream::ShippedStream(const Stream& stream, const Device& device)
    : CommandList(stream.name, stream.transactions, device) {
  const auto use = [&](std::uint64_t address, std::uint64_t bytes) {
    const std::uint64_t buffer = address / host_address(0) - 1;
    if (buffer >= most_shipped_buffers) return;
    buffer_bytes.resize(std::max<std::size_t>(buffer_bytes.size(), buffer + 1));
    buffer_bytes[buffer] = std::max(buffer_bytes[buffer], address % host_address(0) + bytes);
  };
  for (const auto& [bytes, patches] : stream.attachments) {
    std::vector<std::uint8_t>& patched = attachments.emplace_back(bytes);
    for (const auto& [at, pointer] : patches) {
      if (at + 8ULL > patched.size())
        reject(whole->place, "a patch lies outside its control packets");
      llvm::support::endian::write32le(&patched[at], address_of(pointer));
      llvm::support::endian::write16le(&patched[at + 4], address_of(pointer) >> 32);
      use(address_of(pointer), 0);
    }
  }

  RegisterImage registers;
  for (const Command& command : commands) {
    const TileId tile = tile_at(command.address);
    sets_up_trace |= register_at(command.address).kind == Register::Kind::trace;
    const std::optional<Task> task =
        tile.kind() == TileKind::shim ? registers.apply(command) : std::nullopt;
    if (!task) continue;
    for (const auto& [id, fields] : registers.chain_from(tile, task->first).descriptors) {
      use(std::uint64_t{fields.buffer_offset_high} << 32 | fields.buffer_offset,
          4 * reach_of(fields, tile.kind(), task->repeats + 1));
    }
  }
}

Stream read_stream(const Source& source) {
  const std::string name = source.path;
  Container container = read_container(name, text_of({.path = source.path, .text = source.text}));
  if (container.streams.size() != 1 || !container.pdis.empty())
    throw BadRequest(fmt::format("'{}' is not an instruction stream", name));
  return std::move(container.streams.front());
}

}  // namespace tilesim::design
