// An instruction stream, which aie-rt calls a transaction buffer, in versions 0.1 and 1.0.
#include <map>

#include "models/aie/registers.hpp"
#include "sim/aie/design/image/formats.hpp"
#include "sim/aie/design/image/transactions.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using tilesim::aie::Architecture;

constexpr unsigned header_bytes = 16, count_at = 8, size_at = 12;
constexpr unsigned version_0_1 = 0x0100, version_1_0 = 0x0001;

enum Opcode : std::uint8_t {
  write = 0,
  block_write = 1,
  mask_write = 3,
  mask_poll = 4,
  nop = 5,
  preempt = 6,
  busy_mask_poll = 7,
  load_pdi = 8,
  load_program_start = 9,
  create_scratchpad = 10,
  update_state_table = 11,
  update_register = 12,
  update_scratchpad = 13,
  wait = 128,  // From here on, each has its size in its second word.
  patch = 129,
  read_registers = 130,
  record_timer = 131,
  merged_wait = 132,
};

/// Firmware moves the addresses of so many buffers to where the array sees host memory. For later
/// ones, aiecc adds that distance to the offset.
constexpr unsigned moved_buffers = 5;
constexpr std::uint32_t host_memory_distance = 0x80000000;

class StreamReader {
 public:
  explicit StreamReader(const FilePart& bytes)
      : bytes_(bytes), is_compact_((bytes.word(0) & 0xFFFF) == version_1_0) {}

  std::vector<Transaction> read() && {
    std::vector<Transaction> transactions;
    for (std::uint64_t at = header_bytes; at < bytes_.size();) {
      const FilePart operation = bytes_.part("an operation", at, size_of_operation(at));
      transactions.emplace_back(read(operation)).position = at;
      count_tokens(transactions.back());
      at += operation.size();
    }
    return transactions;
  }

 private:
  [[nodiscard]] std::uint32_t size_of_operation(std::uint64_t at) const {
    const auto stated_in = [&](std::uint64_t word) {
      const std::uint32_t size = bytes_.word(at + 4 * word);
      if (size % 4 != 0 || size <= 4 * word)
        bytes_.reject_damaged(fmt::format("the operation at byte {} has a size of {}", at, size));
      return size;
    };
    switch (const std::uint8_t opcode = bytes_.word(at)) {
      case write: return is_compact_ ? 12 : stated_in(5);
      case block_write: return stated_in(is_compact_ ? 2 : 3);
      case mask_write:
      case mask_poll:
      case busy_mask_poll: return is_compact_ ? 16 : stated_in(6);
      case nop:
      case preempt:
      case update_scratchpad: return 4;
      case load_program_start:
      case update_state_table: return 8;
      case update_register: return 12;
      case load_pdi:
      case create_scratchpad: return 16;
      default:
        if (opcode >= wait) return stated_in(1);
        bytes_.reject_damaged(fmt::format("byte {} has the unknown opcode {}", at, opcode));
    }
  }

  [[nodiscard]] Transaction read(const FilePart& operation) const {
    const auto word = [&](unsigned index) { return operation.word(4ULL * index); };
    // Version 0.1 has an address of 64 bits, after a word of padding.
    const auto address = [&] { return is_compact_ ? word(1) : operation.long_word(8); };
    const unsigned value = is_compact_ ? 2 : 4, mask = value + 1;
    switch (const std::uint8_t opcode = word(0)) {
      case write: return transaction::write(address(), word(value));
      case block_write:
        return transaction::block_write(word(is_compact_ ? 1 : 2),
                                        operation.rest("data", is_compact_ ? 12 : 16).words());
      case mask_write: return transaction::write(address(), word(value), word(mask));
      case mask_poll:
      case busy_mask_poll: return transaction::poll(address(), word(value), word(mask));
      case wait: return transaction::wait(word(2), word(3));
      case merged_wait: return wait_for_any(word(2) & 0xFF);
      case patch: return read_patch(operation);
      case update_register: return read_update(operation);
      case nop: return transaction::no_effect("nop");
      case preempt: return transaction::no_effect("point of preemption");
      case load_program_start: return transaction::no_effect("start of a load of programs");
      case create_scratchpad: return transaction::no_effect("creation of the scratchpad");
      case record_timer: return transaction::no_effect("record of the timer");
      case read_registers: return transaction::no_effect("read of registers, for debugging");
      // A full ELF's relocation says which.
      case load_pdi: return transaction::not_modelled("a load of a PDI that is not in the file");
      case update_state_table:
      case update_scratchpad: return transaction::not_modelled("a write to the scratchpad");
      default: return transaction::not_modelled(fmt::format("the custom operation {}", opcode));
    }
  }

  /// AMD's own streams of version 1.0 keep the long form.
  [[nodiscard]] static Transaction read_patch(const FilePart& operation) {
    const bool is_short = operation.size() < 48;
    const std::uint64_t address = is_short ? operation.word(8) : operation.long_word(24);
    const unsigned buffer = is_short ? operation.word(12) & 0xFF : operation.word(32);
    std::uint64_t offset = operation.long_word(is_short ? 16 : 40);
    if (buffer >= moved_buffers && offset >= host_memory_distance) offset -= host_memory_distance;
    return transaction::patch(address, {buffer}, offset);
  }

  [[nodiscard]] static Transaction read_update(const FilePart& operation) {
    const unsigned word = operation.word(0) >> 8 & 0xFF, function = operation.word(0) >> 16 & 0xFF;
    if (word >= ScratchpadTerm::words || function > 2)
      return transaction::not_modelled("an update from outside the scratchpad, or by no function");
    return {.kind = Transaction::Kind::add,
            .address = operation.word(8),
            .term = {word, static_cast<ScratchpadTerm::Function>(function), operation.word(4)}};
  }

  /// It names no channel. Which it means is plain where it waits for every token that is due.
  [[nodiscard]] Transaction wait_for_any(unsigned count) const {
    Transaction made{.kind = Transaction::Kind::wait};
    for (const auto& [port, tokens] : due_) {
      if (made.channels.size() + tokens > count) return transaction::not_modelled(partial_wait);
      made.channels.insert(made.channels.end(), tokens, port);
    }
    return made.channels.size() == count ? made : transaction::not_modelled(partial_wait);
  }

  void count_tokens(const Transaction& made) {
    if (made.kind == Transaction::Kind::write && npu2.has(tile_at(made.address)) &&
        register_at(made.address).kind == Register::Kind::queue &&
        Task::from_word(made.value & made.mask, TileKind::shim).issues_token)
      ++due_[channel_at(made.address)];
    for (const Port& port : made.channels)
      if (const auto found = due_.find(port); found != due_.end() && --found->second == 0)
        due_.erase(found);
  }

  static constexpr const char* partial_wait =
      "a merged wait for other tokens than all that are due";

  FilePart bytes_;
  bool is_compact_;
  std::map<Port, std::size_t> due_;
};

Architecture target_of(const FilePart& header) {
  switch (const unsigned generation = header.word(0) >> 16 & 0xFF) {
    case 3: return Architecture::aie2;
    case 4:
    case 8:
    case 9: return Architecture::aie2p;
    default:
      header.reject(
          fmt::format("is an instruction stream for devices of generation {}, which are "
                      "neither npu1 nor npu2",
                      generation));
  }
}

}  // namespace

bool is_stream_header(std::uint32_t first_word) {
  const unsigned version = first_word & 0xFFFF, rows = first_word >> 24;
  return (version == version_0_1 || version == version_1_0) && rows == array_rows;
}

Stream read_stream(std::string name, const FilePart& bytes) {
  const FilePart header = bytes.part("the stream's header", 0, header_bytes);
  if (!is_stream_header(header.word(0)))
    bytes.reject("holds an instruction stream of neither version 0.1 nor 1.0");
  const std::uint32_t size = header.word(size_at), count = header.word(count_at);
  if (size > bytes.size() || size < header_bytes)
    bytes.reject_damaged(
        fmt::format("the stream has {} bytes, and its header says {}", bytes.size(), size));
  Stream stream{.name = std::move(name), .target = target_of(header)};
  // While mlir-aie wrote version 1.0, it named npu1 whatever the device.
  stream.is_target_sure =
      (header.word(0) & 0xFFFF) != version_1_0 || stream.target != Architecture::aie2;
  stream.transactions = StreamReader(bytes.part("the stream", 0, size)).read();
  if (stream.transactions.size() != count)
    bytes.reject_damaged(fmt::format("the stream has {} operations, and its header says {}",
                                     stream.transactions.size(), count));
  return stream;
}

}  // namespace tilesim::design
