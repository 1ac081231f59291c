// What a shipped design holds, whichever file it came in. It points into none of them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/aie/device.hpp"

namespace tilesim::design {

/// The address of a place in host memory, which is only known at a dispatch.
struct HostPointer {
  unsigned buffer = 0;         ///< Among the dispatch's buffers, from 0.
  bool is_attachment = false;  ///< Then among the stream's attachments instead.
  std::uint32_t offset = 0;
};

/// A number made from a word of the scratchpad, which the host fills before a dispatch.
struct ScratchpadTerm {
  enum class Function { multiply, add, subtract };
  static constexpr unsigned words = 32;

  unsigned word = 0;
  Function function = Function::add;
  std::uint32_t argument = 0;

  [[nodiscard]] std::uint64_t of(std::uint64_t value) const {
    if (function == Function::multiply) return value * argument;
    return function == Function::add ? value + argument : value - argument;
  }
};

/// One operation of a configuration or of an instruction stream. Its columns count from the first
/// of the partition.
struct Transaction {
  enum class Kind {
    write,         ///< The bits of `value` under `mask`.
    block_write,   ///< `words`, from `address` on.
    poll,          ///< Until the bits under `mask` are `value`.
    wait,          ///< For a token of each of the `channels`.
    patch,         ///< `pointer` goes to the two words of a shim's descriptor from `address` on.
    add,           ///< `term`, to the 48 bits from `address` on.
    load_pdi,      ///< `value` is its index in the container.
    no_effect,     ///< On any word: a nop, a timer, or a point of preemption.
    not_modelled,  ///< A run refuses it by its `name`.
  };

  Kind kind = Kind::write;
  std::uint32_t position = 0;  ///< Of its first byte, in its PDI or its stream.
  std::uint32_t address = 0, value = 0, mask = UINT32_MAX;
  std::vector<std::uint32_t> words = {};
  std::vector<models::aie::Port> channels = {};
  HostPointer pointer = {};
  ScratchpadTerm term = {};
  std::string name = {};  ///< Of the last two kinds.
};

struct Pdi {
  std::string name;  ///< Its file's, and which one it is where that has several.
  std::vector<Transaction> transactions;
};

/// Data that the runtime puts in a buffer of its own, such as control packets.
struct Attachment {
  std::vector<std::uint8_t> bytes;
  /// At each of these bytes lie the two words of a shim's descriptor that take the pointer.
  std::vector<std::pair<std::uint32_t, HostPointer>> patches;
};

struct Stream {
  std::string name;  ///< Its file's, and which one it is where that has several.
  std::optional<aie::Architecture> target;
  bool is_target_sure = true;  ///< Else the target of the xclbin, if it has one, is the right one.
  std::vector<Transaction> transactions = {};
  std::vector<Attachment> attachments = {};
};

/// What a host calls by name.
struct ShippedKernel {
  std::string name;                   ///< In a full ELF it is "device:sequence".
  std::optional<std::size_t> pdi;     ///< That configures the array before its first dispatch.
  std::optional<std::size_t> stream;  ///< In a full ELF. The host of an xclbin brings its own.
};

struct Container {
  std::optional<aie::Architecture> target;
  unsigned columns = 0;  ///< Of its partition. 0 where it does not say.
  std::array<std::uint8_t, 16> uuid{};
  std::vector<Pdi> pdis;
  std::vector<Stream> streams;
  std::vector<ShippedKernel> kernels;
};

}  // namespace tilesim::design
