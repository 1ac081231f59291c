#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilesim::binary {

struct Line {
  std::string text;  ///< Without its comments.
  unsigned number;
};

using Block = std::vector<Line>;

/// The lines that are still to be assembled: those of the file, and before them those that macros
/// and repeats have put in.
class Lines {
 public:
  static constexpr std::uint64_t most_expanded_bytes = 16 << 20;

  void read(std::string_view text);

  std::optional<Line> next();
  /// The line that an error belongs to.
  [[nodiscard]] unsigned number() const { return number_; }
  void blame(unsigned number) { number_ = number; }

  /// Takes the lines up to the directive that ends the block just opened, which must be `closer`.
  /// Those after an .else go to `otherwise`, if there may be one.
  Block take_block(std::string_view closer, Block* otherwise = nullptr);
  /// Makes the block come next, so many times over.
  void insert(Block block, std::uint64_t times = 1);

 private:
  struct Frame {
    Block block;
    std::uint64_t position, end;  ///< They count on through the repeats.
  };

  std::vector<Frame> frames_;
  std::uint64_t expanded_bytes_ = 0;
  unsigned number_ = 1;
};

}  // namespace tilesim::binary
