// The instruction stream of the first firmware, which mlir-aie wrote until June 2024.
#include "models/aie/registers.hpp"
#include "sim/aie/design/image/formats.hpp"
#include "sim/aie/design/image/transactions.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;

constexpr std::uint32_t prologue_words = 0x11, prologue_mark = 0x01000405;

// The first word of each has the opcode, the column and the row in its three high bytes.
enum Opcode : std::uint8_t { write = 2, wait = 3, write_shim_descriptor = 6 };

}  // namespace

bool is_dpu_sequence_header(std::uint32_t first_word, std::uint32_t second_word) {
  return first_word == prologue_words && second_word == prologue_mark;
}

Stream read_dpu_sequence(std::string name, const FilePart& bytes) {
  Stream stream{.name = std::move(name), .target = tilesim::aie::Architecture::aie2};
  for (std::uint64_t at = bytes.part("the prologue", 0, 4ULL * prologue_words).size();
       at < bytes.size();) {
    const std::uint32_t head = bytes.word(at), position = at;
    const unsigned column = head >> 16 & 0xFF, row = head >> 8 & 0xFF;
    const auto add = [&](Transaction made) {
      stream.transactions.emplace_back(std::move(made)).position = position;
    };
    const auto operands = [&](std::uint64_t words) {
      const FilePart part = bytes.part("an operation", at + 4, 4 * words);
      at += 4 + part.size();
      return part.words();
    };
    if (!npu2.has({column, row}))
      bytes.reject_damaged(fmt::format("the operation at byte {} is for no tile", at));
    switch (head >> 24) {
      case write: {
        const std::vector words = operands(2);
        add(transaction::write(address_in({column, row}, words[0]), words[1]));
        break;
      }
      case wait: add(transaction::wait(head, operands(1)[0])); break;
      case write_shim_descriptor: {
        // Where the row would be, it says how many columns get the descriptor.
        if (row != 1) bytes.reject("writes a descriptor to several columns, which is not modelled");
        const std::vector words = operands(9);
        const std::uint32_t address = descriptor_address({column, 0}, head & 0xF);
        add(transaction::block_write(address, {words.begin() + 1, words.end()}));
        add(transaction::patch(address + 4, {head >> 4 & 0xF}, words[2]));
        break;
      }
      default:
        bytes.reject(
            fmt::format("is a DPU sequence with the opcode {}, which is not modelled", head >> 24));
    }
  }
  return stream;
}

}  // namespace tilesim::design
