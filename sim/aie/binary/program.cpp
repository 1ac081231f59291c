#include "sim/aie/binary/program.hpp"

#include "isa/aie/encoding/instruction_set.hpp"

namespace tilesim::binary {
namespace {

// The last element whose key is not past the address. Null if there is none.
template <class Value>
const std::pair<const std::uint32_t, Value>* holder_of(const std::map<std::uint32_t, Value>& all,
                                                       std::uint32_t address) {
  const auto after = all.upper_bound(address);
  return after == all.begin() ? nullptr : &*std::prev(after);
}

const auto& nearest_piece(const Program& program, std::uint32_t address) {
  const auto* holder = holder_of(program.pieces, address);
  return holder != nullptr ? *holder : *program.pieces.begin();
}

}  // namespace

std::span<const std::uint8_t> Program::code_at(std::uint32_t address) const {
  const auto* piece = holder_of(pieces, address);
  if (piece == nullptr || address - piece->first >= piece->second.bytes.size()) return {};
  return std::span(piece->second.bytes).subspan(address - piece->first);
}

std::optional<aie::encoding::Bundle> Program::decode(std::uint32_t address) const {
  const std::span code = code_at(address);
  return code.empty() ? std::nullopt : aie::encoding::instruction_set(target).decode(code);
}

std::uint32_t Program::skip(std::uint32_t address, unsigned bundles) const {
  for (; bundles != 0 && !code_at(address).empty(); --bundles)
    address += aie::encoding::instruction_set(target).length(code_at(address).front());
  return address;
}

std::uint32_t Program::end() const {
  return pieces.empty() ? 0 : pieces.rbegin()->first + pieces.rbegin()->second.bytes.size();
}

std::uint32_t Program::code_bytes() const {
  std::uint32_t bytes = 0;
  for (const auto& [address, piece] : pieces) bytes += piece.bytes.size();
  return bytes;
}

SourceLocation Program::place_of(std::uint32_t address) const {
  const auto& [start, piece] = nearest_piece(*this, address);
  return places.at(piece.object).of_bundle(*piece.section, address - start);
}

SourceLocation Program::source_of(std::uint32_t address) const {
  const auto& [start, piece] = nearest_piece(*this, address);
  return places.at(piece.object).in_source(*piece.section, address - start);
}

std::string Program::function_at(std::uint32_t address) const {
  const auto* function = holder_of(functions, address);
  return function == nullptr ? "" : function->second;
}

}  // namespace tilesim::binary
