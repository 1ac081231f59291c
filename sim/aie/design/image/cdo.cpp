// A CDO is the list of commands that configures the array.
#include "sim/aie/design/image/formats.hpp"
#include "sim/aie/design/image/transactions.hpp"

namespace tilesim::design {
namespace {

constexpr unsigned header_bytes = 20, identity_at = 4, length_at = 12, checksum_at = 16;
constexpr std::uint32_t identity = 0x4F4443;  // "CDO"
constexpr unsigned long_length = 255;         // The next word then holds the length.

enum Opcode : std::uint32_t {
  mask_poll = 0x101,
  mask_write = 0x102,
  write = 0x103,
  dma_write = 0x105,
  mask_poll64 = 0x106,
  mask_write64 = 0x107,
  write64 = 0x108,
  nop = 0x111,
  marker = 0x119,
};

void check_header(const FilePart& cdo) {
  if (cdo.word(identity_at) != identity) cdo.reject_damaged("a PDI's partition is no CDO");
  if (~(cdo.word(0) + identity + cdo.word(8) + cdo.word(length_at)) != cdo.word(checksum_at))
    cdo.reject_damaged("a CDO's header does not match its checksum");
}

/// The high word comes first.
std::uint64_t long_address(const FilePart& operands) {
  return std::uint64_t{operands.word(0)} << 32 | operands.word(4);
}

Transaction command(std::uint32_t opcode, const FilePart& operands) {
  const auto word = [&](unsigned index) { return operands.word(4ULL * index); };
  switch (opcode) {
    case mask_poll: return transaction::poll(word(0), word(2), word(1));
    case mask_write: return transaction::write(word(0), word(2), word(1));
    case write: return transaction::write(word(0), word(1));
    case dma_write:
      return transaction::block_write(long_address(operands), operands.rest("data", 8).words());
    case mask_poll64: return transaction::poll(long_address(operands), word(3), word(2));
    case mask_write64: return transaction::write(long_address(operands), word(3), word(2));
    case write64: return transaction::write(long_address(operands), word(2));
    default: return transaction::not_modelled(fmt::format("the CDO command {:#x}", opcode));
  }
}

unsigned transformed_operands(std::uint32_t opcode, const FilePart& cdo) {
  switch (opcode) {
    case write: return 2;
    case mask_write:
    case write64: return 3;
    case dma_write:
    case mask_write64: return 4;
    default: cdo.reject_damaged(fmt::format("a transformed CDO has the command {:#x}", opcode));
  }
}

}  // namespace

void read_cdo(const FilePart& image, const FilePart& cdo, std::vector<Transaction>& transactions) {
  check_header(cdo);
  const FilePart commands = cdo.part("a CDO's commands", header_bytes, 4ULL * cdo.word(length_at));
  for (std::uint64_t at = 0; at < commands.size();) {
    const std::uint32_t position = image.offset_of(commands) + at;
    const std::uint32_t opcode = commands.word(at) & 0xFFFF;
    std::uint64_t length = commands.word(at) >> 16 & 0xFF;
    if (length == long_length) length = commands.word(at += 4);
    const FilePart operands = commands.part("a command", at + 4, 4 * length);
    at += 4 + operands.size();
    if (opcode == nop || opcode == marker) continue;
    transactions.emplace_back(command(opcode, operands)).position = position;
  }
}

// Commands of one kind share a header, of the opcode's low byte and their count.
void read_transformed_cdo(const FilePart& image, const FilePart& cdo, std::uint32_t command_bytes,
                          std::vector<Transaction>& transactions) {
  check_header(cdo);
  const FilePart commands = cdo.part("a CDO's commands", header_bytes, command_bytes);
  const FilePart data = cdo.rest("a CDO's data", header_bytes + commands.size());
  Allowance allowance(data);
  for (std::uint64_t at = 0; at < commands.size();) {
    const std::uint32_t opcode = 0x100 | (commands.word(at) & 0xFF), count = commands.word(at + 4);
    at += 8;
    for (std::uint32_t index = 0; index < count; ++index) {
      const FilePart operands =
          commands.part("a command", at, 4ULL * transformed_operands(opcode, cdo));
      at += operands.size();
      if (opcode == dma_write) {
        const FilePart block =
            data.part("a block", operands.word(8), 4ULL * (operands.word(12) & 0xFFFF));
        transactions.push_back(
            transaction::block_write(long_address(operands), allowance.take(block).words()));
      } else {
        transactions.push_back(command(opcode, operands));
      }
      transactions.back().position = image.offset_of(operands);
    }
  }
}

}  // namespace tilesim::design
