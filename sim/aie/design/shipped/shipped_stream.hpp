#pragma once

#include "sim/aie/design/shipped/command_list.hpp"
#include "sim/compile/source.hpp"

namespace tilesim::design {

/// A binary's instruction stream, ready to run.
struct ShippedStream : CommandList {
  ShippedStream(const Stream& stream, const models::aie::Device& device);

  std::vector<std::vector<std::uint8_t>> attachments;  ///< With their pointers patched in.
  /// For each buffer up to the last that it uses: how far its descriptors reach.
  std::vector<std::uint64_t> buffer_bytes;
  bool sets_up_trace = false;
};

/// Throws BadRequest unless the file holds one, and nothing else.
Stream read_stream(const Source& source);

}  // namespace tilesim::design
