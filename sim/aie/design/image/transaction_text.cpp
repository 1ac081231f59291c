// A transaction as one line of a listing or of a finding.
#include <fmt/format.h>

#include <algorithm>

#include "models/aie/descriptor.hpp"
#include "models/aie/registers.hpp"
#include "sim/aie/design/image/read_container.hpp"
#include "sim/aie/design/image/register_names.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using Kind = Transaction::Kind;

std::string place(std::uint32_t address) {
  return to_string(tile_at(address)) + ' ' + register_name(address);
}

/// Those that are not 0, each as its register holds it.
std::string fields_of(std::span<const std::uint32_t> written, TileKind kind) {
  DescriptorWords words{};
  std::ranges::copy(written, words.begin());
  const Descriptor descriptor = decode(words, kind);
  std::string text;
  for (const DescriptorField& field : descriptor_fields()) {
    const Descriptor::Field value = descriptor.*field.member;
    const bool is_signed =
        field.member == &Descriptor::lock_acq_val || field.member == &Descriptor::lock_rel_val;
    if (value != 0)
      text +=
          fmt::format(" {}={}", field.name, is_signed ? lock_value(value) : std::int64_t{value});
  }
  return text.empty() ? " cleared" : text;
}

std::string block_text(const Transaction& block) {
  constexpr std::size_t words_shown = DescriptorWords().size();
  const std::span words = block.words;
  const Register first = register_at(block.address);
  const TileId tile = tile_at(block.address);
  if (first.kind == Register::Kind::descriptor && first.word == 0 &&
      first.index + (words.size() + words_shown - 1) / words_shown <= tile.traits().descriptors) {
    std::string text = to_string(tile);
    for (std::size_t at = 0; at < words.size(); at += words_shown)
      text += fmt::format(
          "{} DMA_BD{}:{}", at == 0 ? "" : ";", first.index + at / words_shown,
          fields_of(words.subspan(at, std::min(words_shown, words.size() - at)), tile.kind()));
    return text;
  }
  if (words.size() <= words_shown)
    return fmt::format("{} = {:#x}", place(block.address), fmt::join(words, " "));
  const bool is_zero = std::ranges::count(words, 0) == std::ssize(words);
  return fmt::format("{}: {} bytes{}", place(block.address), words.size_bytes(),
                     is_zero ? " of 0" : "");
}

/// What a word means, for the registers that a reader most often has to work out.
std::string meaning_of(std::uint32_t address, std::uint32_t value) {
  const TileKind kind = tile_at(address).kind();
  const Register target = register_at(address);
  if (target.kind == Register::Kind::queue) {
    const Task task = Task::from_word(value, kind);
    return fmt::format("  // start DMA_BD{}{}{}", task.first,
                       task.repeats == 0 ? "" : fmt::format(", {} times", task.repeats + 1),
                       task.issues_token ? ", with a token" : "");
  }
  if (target.kind == Register::Kind::lock_request) {
    const LockRequest request = LockRequest::from_word(target.word);
    return fmt::format("  // {} lock {} with {}", request.acquires ? "acquire" : "release",
                       target.index, request.value);
  }
  // A master that is enabled, and takes no packets, holds the number of its slave.
  if (target.kind == Register::Kind::stream_switch && target.index < first_slave_word &&
      value >> 30 == 2) {
    if (const auto slave = numbered_port(kind, Side::slave, value & 0x7F))
      return "  // from " + port_name(kind, Side::slave, *slave);
  }
  return {};
}

std::string masked_text(const Transaction& access) {
  return fmt::format("{} = {:#x}{}", place(access.address), access.value,
                     access.mask == UINT32_MAX ? "" : fmt::format(" under {:#x}", access.mask));
}

std::string wait_text(const Transaction& wait) {
  std::vector<std::string> channels;
  channels.reserve(wait.channels.size());
  for (const Port& port : wait.channels) channels.push_back(to_string(port));
  return fmt::format("wait for {}", fmt::join(channels, ", "));
}

}  // namespace

std::string to_text(const Transaction& transaction) {
  const auto& [buffer, is_attachment, offset] = transaction.pointer;
  const auto& [word, function, argument] = transaction.term;
  switch (transaction.kind) {
    case Kind::write:
      return "write " + masked_text(transaction) +
             meaning_of(transaction.address, transaction.value & transaction.mask);
    case Kind::block_write: return "write " + block_text(transaction);
    case Kind::poll:
      return "poll until " + masked_text(transaction) + meaning_of(transaction.address, 0);
    case Kind::wait: return wait_text(transaction);
    case Kind::patch:
      return fmt::format("patch {} = {} {} + {}", place(transaction.address),
                         is_attachment ? "attachment" : "buffer", buffer, offset);
    case Kind::add:
      return fmt::format("update {} += scratchpad[{}] {} {}", place(transaction.address), word,
                         "*+-"[static_cast<unsigned>(function)], argument);
    case Kind::load_pdi: return fmt::format("load PDI {}", transaction.value);
    case Kind::no_effect: return transaction.name;
    case Kind::not_modelled: break;
  }
  return "not modelled: " + transaction.name;
}

}  // namespace tilesim::design
