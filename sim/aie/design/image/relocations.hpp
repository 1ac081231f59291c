// What XRT does to a stream from an ELF file before a dispatch.
#pragma once

#include <map>

#include "sim/aie/design/image/container.hpp"
#include "sim/aie/design/image/file_part.hpp"

namespace tilesim::design {

struct StreamRelocation {
  std::uint32_t offset, type, addend;
  std::string_view symbol;  ///< An argument's number, or the name of a PDI or of packets.
};

/// The sections of one sequence.
struct ControlCode {
  std::string kernel;
  std::optional<FilePart> text, packets;
  std::vector<StreamRelocation> text_relocations, packet_relocations;
};

/// What all sequences of a file share, by the names of the sections.
struct RelocationTargets {
  Allowance attachable;  ///< Each sequence gets its own copy of what it attaches.
  std::map<std::string_view, std::size_t> pdis = {};
  std::map<std::string_view, FilePart> programs = {};  ///< As control packets.
};

/// `first_buffer` is the number of the argument that is the first buffer.
Stream read_relocated_stream(std::string name, const FilePart& text, const ControlCode& code,
                             RelocationTargets& targets, unsigned first_buffer);

}  // namespace tilesim::design
