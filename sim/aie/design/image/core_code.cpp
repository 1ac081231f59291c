#include "sim/aie/design/image/core_code.hpp"

#include <set>
#include <utility>

#include "isa/aie/encoding/instruction_set.hpp"
#include "models/aie/registers.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using tilesim::aie::Architecture;

constexpr unsigned segment_alignment = 16, padding_bytes = 2;
constexpr unsigned packet_words = 4;  // A block that is no longer may be a piece of a segment.

std::size_t unknown_bundles(std::span<const std::uint8_t> bytes, Architecture architecture) {
  const auto& set = tilesim::aie::encoding::instruction_set(architecture);
  std::size_t unknown = 0;
  for (std::size_t at = 0; at < bytes.size(); at += set.length(bytes[at]))
    unknown += set.decode(bytes.subspan(at)) ? 0 : 1;
  return unknown;
}

std::size_t unknown_bundles(const std::set<CoreCode>& programs, Architecture architecture) {
  std::size_t unknown = 0;
  for (const CoreCode& program : programs)
    for (const auto& [address, bytes] : whole_bundles(program, architecture))
      unknown += unknown_bundles(bytes, architecture);
  return unknown;
}

}  // namespace

std::map<TileId, CoreCode> code_of_cores(std::span<const Transaction> transactions) {
  std::map<std::uint32_t, std::uint32_t> words;
  std::set<std::uint32_t> blocks;
  const auto write = [&](std::uint32_t address, std::uint32_t value, std::uint32_t mask) {
    if (register_at(address).kind != Register::Kind::program_memory) return;
    std::uint32_t& word = words[address];
    word = (word & ~mask) | (value & mask);
  };
  for (const Transaction& each : transactions) {
    if (each.kind == Transaction::Kind::write) write(each.address, each.value, each.mask);
    if (each.words.size() > packet_words && each.address % segment_alignment == 0)
      blocks.insert(each.address);
    for (std::size_t index = 0; index < each.words.size(); ++index)
      write(each.address + 4 * index, each.words[index], UINT32_MAX);
  }

  std::map<TileId, CoreCode> cores;
  std::uint32_t start = 0;
  for (const auto& [address, word] : words) {
    if (!words.contains(address - 4) || blocks.contains(address))
      start = register_at(address).index;
    std::vector<std::uint8_t>& bytes = cores[tile_at(address)][start];
    for (unsigned byte = 0; byte < 4; ++byte) bytes.push_back(word >> 8 * byte);
  }
  return cores;
}

CoreCode whole_bundles(const CoreCode& code, Architecture architecture) {
  const auto& set = tilesim::aie::encoding::instruction_set(architecture);
  CoreCode whole;
  std::vector<std::uint8_t> cut;  // What the stretch before had after its last whole bundle.
  for (const auto& [address, written] : code) {
    std::vector<std::uint8_t> bytes = std::exchange(cut, {});
    const bool may_be_padding = bytes.size() == padding_bytes;
    bytes.insert(bytes.end(), written.begin(), written.end());
    if (may_be_padding &&
        unknown_bundles(written, architecture) <= unknown_bundles(bytes, architecture))
      bytes = written;
    const std::uint32_t after = address + written.size(), start = after - bytes.size();
    std::size_t last_start = 0;
    while (last_start + set.length(bytes[last_start]) < bytes.size())
      last_start += set.length(bytes[last_start]);
    const std::span last = std::span(bytes).subspan(last_start);
    if (!set.decode(last) && (code.contains(after) || last.size() == padding_bytes)) {
      if (code.contains(after)) cut.assign(last.begin(), last.end());
      bytes.resize(last_start);
    }
    whole[start] = std::move(bytes);
  }
  return whole;
}

std::optional<Architecture> target_of_code(std::span<const Transaction> transactions) {
  // A few programs are evidence enough.
  constexpr std::size_t max_programs = 4;
  std::set<CoreCode> programs;
  for (auto& [tile, code] : code_of_cores(transactions))
    if (programs.size() < max_programs) programs.insert(std::move(code));
  if (programs.empty()) return {};
  const std::size_t on_aie2 = unknown_bundles(programs, Architecture::aie2),
                    on_aie2p = unknown_bundles(programs, Architecture::aie2p);
  if (on_aie2 == on_aie2p) return {};
  return on_aie2 < on_aie2p ? Architecture::aie2 : Architecture::aie2p;
}

}  // namespace tilesim::design
