#pragma once

#include <mutex>

#include "sim/aie/binary/core_image.hpp"
#include "sim/aie/jit/executable.hpp"

namespace tilesim::design {

/// The machine code that a design's cores may find in their program memories. Each program is
/// lifted once, however many cores and arrays run it. Any thread may use this.
class MachinePrograms {
 public:
  /// Of the programs that have no file of their own.
  std::string file;
  aie::Architecture target{};
  std::set<std::uint32_t> table_words;  ///< As a binary::Object has them.
  bool is_traced = false;

  /// A program with its symbols. `contents` is its file's.
  const binary::CoreImage& add(std::span<const std::uint8_t> memory, binary::CoreImage image,
                               std::string_view contents);
  const binary::CoreImage& image_in(std::span<const std::uint8_t> memory);
  /// A program that no configuration loaded has its jump tables only in the core's `data`.
  std::shared_ptr<const jit::Executable> executable_in(std::span<const std::uint8_t> memory,
                                                       std::span<const std::uint8_t> data);

 private:
  struct Program {
    binary::CoreImage image;
    std::string key;
    std::shared_ptr<const jit::Executable> executable = nullptr;
  };

  Program& find(std::span<const std::uint8_t> memory, std::span<const std::uint8_t> data = {});

  std::mutex mutex_;
  std::map<std::string, Program> programs_;  // By their bytes.
};

}  // namespace tilesim::design
