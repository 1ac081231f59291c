#include "sim/aie/design/image/relocations.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "sim/aie/design/image/formats.hpp"
#include "sim/aie/design/image/transactions.hpp"

namespace tilesim::design {
namespace {

using Kind = Transaction::Kind;

enum Type : std::uint8_t { control_packet = 4, shim_descriptor = 5, plain_address = 8 };
constexpr std::uint8_t load_pdi_opcode = 8, scratchpad_opcode = 10, patch_opcode = 129;

/// XRT adds to the 48 bits that lie there already.
std::uint64_t offset_at(const FilePart& part, std::uint64_t at, std::uint32_t addend) {
  return (part.long_word(at) & 0xFFFF'FFFF'FFFF) + addend;
}

Transaction refusal(const StreamRelocation& relocation) {
  std::string symbol;
  llvm::raw_string_ostream(symbol).write_escaped(relocation.symbol.substr(0, 40));
  return transaction::not_modelled(
      fmt::format("a relocation of type {} by '{}'", relocation.type, symbol));
}

class Relocator {
 public:
  Relocator(std::string name, const FilePart& text, const ControlCode& code,
            RelocationTargets& targets, unsigned first_buffer)
      : stream_(read_stream(std::move(name), text)),
        code_(code),
        text_(text),
        targets_(targets),
        first_buffer_(first_buffer) {}

  Stream relocate() && {
    const std::vector<Transaction> written = std::exchange(stream_.transactions, {});
    if (code_.packets) attach_packets(*code_.packets);
    std::vector relocations = code_.text_relocations;
    std::ranges::stable_sort(relocations, {}, &StreamRelocation::offset);
    auto next = relocations.begin();
    for (std::size_t index = 0; index < written.size(); ++index) {
      const Transaction& operation = written[index];
      const std::uint64_t end =
          index + 1 < written.size() ? written[index + 1].position : text_.word(12);
      if (opcode_of(operation) != patch_opcode) stream_.transactions.push_back(operation);
      for (; next != relocations.end() && next->offset < end; ++next) {
        if (next != relocations.begin() && next->offset == next[-1].offset)
          add(transaction::not_modelled("a descriptor with two relocations"), operation);
        else
          apply(*next, operation, end);
      }
    }
    if (next != relocations.end()) text_.reject_damaged("a relocation lies outside its stream");
    return std::move(stream_);
  }

 private:
  [[nodiscard]] std::uint8_t opcode_of(const Transaction& operation) const {
    return text_.word(operation.position);
  }
  void add(Transaction made, const Transaction& cause) {
    stream_.transactions.emplace_back(std::move(made)).position = cause.position;
  }

  HostPointer attach(std::string_view symbol, const FilePart& bytes) {
    const auto [entry, is_new] = attached_.emplace(symbol, stream_.attachments.size());
    if (is_new) {
      const std::string_view copied = targets_.attachable.take(bytes).bytes();
      stream_.attachments.push_back({{copied.begin(), copied.end()}, {}});
    }
    return {entry->second, true};
  }

  std::optional<HostPointer> pointer_to(std::string_view symbol) {
    if (unsigned number = 0; llvm::to_integer(symbol, number, 10) && number >= first_buffer_)
      return HostPointer{number - first_buffer_};
    if (symbol == packets_symbol && code_.packets) return attach(symbol, *code_.packets);
    // "ctrlpkt-pm-0" is for the section ".ctrlpkt.pm.0".
    std::string section = fmt::format(".{}", symbol);
    std::ranges::replace(section, '-', '.');
    if (const auto found = targets_.programs.find(section); found != targets_.programs.end())
      return attach(found->first, found->second);
    return {};
  }

  /// Each relocation is at a packet's two headers, before the address.
  void attach_packets(const FilePart& packets) {
    const unsigned attachment = attach(packets_symbol, packets).buffer;
    for (const StreamRelocation& relocation : code_.packet_relocations) {
      const std::uint64_t at = relocation.offset + 8ULL;
      const std::uint64_t offset = offset_at(packets, at, relocation.addend);
      std::optional<HostPointer> pointer = pointer_to(relocation.symbol);
      if (relocation.type != control_packet || !pointer || offset > UINT32_MAX) {
        stream_.transactions.push_back(refusal(relocation));
        continue;
      }
      pointer->offset = offset;
      stream_.attachments[attachment].patches.emplace_back(at, *pointer);
    }
  }

  void apply(const StreamRelocation& relocation, const Transaction& operation, std::uint64_t end) {
    const std::uint8_t opcode = opcode_of(operation);
    if (opcode == scratchpad_opcode) return;
    const auto pdi = targets_.pdis.find(relocation.symbol);
    if (relocation.type == plain_address && opcode == load_pdi_opcode &&
        relocation.offset == operation.position + 8 && pdi != targets_.pdis.end()) {
      stream_.transactions.back() = {Kind::load_pdi, operation.position, 0,
                                     static_cast<std::uint32_t>(pdi->second)};
      return;
    }
    // It is at a descriptor's first word, within the data of a block write.
    const std::uint64_t data = end - 4 * operation.words.size();
    const std::optional<HostPointer> pointer = pointer_to(relocation.symbol);
    if (relocation.type != shim_descriptor || !pointer || relocation.offset < data ||
        relocation.offset + 12ULL > end)
      return add(refusal(relocation), operation);
    add(transaction::patch(operation.address + (relocation.offset - data) + 4, *pointer,
                           offset_at(text_, relocation.offset + 4ULL, relocation.addend)),
        operation);
  }

  static constexpr std::string_view packets_symbol = "control-packet";

  Stream stream_;
  const ControlCode& code_;
  FilePart text_;
  RelocationTargets& targets_;
  unsigned first_buffer_;
  std::map<std::string_view, unsigned> attached_;
};

}  // namespace

Stream read_relocated_stream(std::string name, const FilePart& text, const ControlCode& code,
                             RelocationTargets& targets, unsigned first_buffer) {
  return Relocator(std::move(name), text, code, targets, first_buffer).relocate();
}

}  // namespace tilesim::design
