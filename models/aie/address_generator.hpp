#pragma once

#include "models/aie/descriptor.hpp"

namespace tilesim::models::aie {

/// Walks a descriptor's dimensions, whole rows of the innermost where it can. All is counted in
/// words.
class AddressGenerator {
 public:
  struct Run {
    std::uint64_t offset;  ///< From the descriptor's start.
    std::uint32_t words, step;
    bool is_padding;
    std::uint32_t rows = 1, row_step = 0;  ///< It may stand for several, evenly spaced.
  };

  explicit AddressGenerator(const Descriptor& of)
      : dimensions_{{{of.d0_size, of.d0_stride + 1, of.d0_zero_before, of.d0_zero_after},
                     {of.d1_size, of.d1_stride + 1, of.d1_zero_before, of.d1_zero_after},
                     {of.d2_size, of.d2_stride + 1, of.d2_zero_before, of.d2_zero_after},
                     {0, of.d3_stride + 1, 0, 0}}} {
    find_row();
  }

  /// Whether all its words lie one after another.
  [[nodiscard]] bool is_linear() const {
    const Dimension& inner = dimensions_[0];
    return inner.extent == UINT32_MAX && inner.step == 1 && inner.begin == 0;
  }

  /// The next words that lie evenly spaced, or that are all padding.
  Run next(std::uint32_t most) {
    Dimension& inner = dimensions_[0];
    const std::uint32_t end = inner.position < inner.begin ? inner.begin
                              : inner.position < inner.end ? inner.end
                                                           : inner.extent;
    Run run{row_ + inner.offset(), std::min(most, end - inner.position), inner.step,
            is_row_padding_ || inner.is_padding()};
    inner.position += run.words;
    if (inner.position != inner.extent) return run;
    if (Dimension& outer = dimensions_[1]; run.words == inner.extent && !run.is_padding) {
      run.rows = std::min(most / run.words, outer.end - outer.position);
      run.row_step = outer.step;
      outer.position += run.rows - 1;
      row_ += std::uint64_t{run.rows - 1} * outer.step;
    }
    next_row();
    return run;
  }

 private:
  struct Dimension {
    /// A size of 0 never wraps.
    Dimension(std::uint32_t size, std::uint32_t step, std::uint32_t before, std::uint32_t after)
        : step(step),
          begin(before),
          end(size == 0 ? UINT32_MAX : before + size),
          extent(size == 0 ? UINT32_MAX : end + after) {}

    [[nodiscard]] bool is_padding() const { return position < begin || position >= end; }
    [[nodiscard]] std::uint64_t offset() const { return std::uint64_t{position - begin} * step; }

    std::uint32_t step, begin, end, extent, position = 0;
  };

  void next_row() {
    dimensions_[0].position = 0;
    Dimension& next = dimensions_[1];
    if (++next.position < next.end && !is_row_padding_) {
      row_ += next.step;
      return;
    }
    for (unsigned at = 1; dimensions_[at].position == dimensions_[at].extent; ++at) {
      dimensions_[at].position = 0;
      ++dimensions_[at + 1].position;
    }
    find_row();
  }

  void find_row() {
    row_ = 0;
    is_row_padding_ = false;
    for (unsigned at = 1; at < dimensions_.size() && dimensions_[at - 1].extent != UINT32_MAX;
         ++at) {
      row_ += dimensions_[at].offset();
      is_row_padding_ |= dimensions_[at].is_padding();
    }
  }

  std::array<Dimension, 4> dimensions_;
  std::uint64_t row_ = 0;
  bool is_row_padding_ = false;
};

}  // namespace tilesim::models::aie
