#pragma once

#include <span>

#include "sim/base/values.hpp"
#include "sim/check/contract/layout.hpp"

// The tolerance of a float output that declares none. A word passes if it is within a share of its
// own reference, or within its slack. docs/reference/contracts.md explains the figures.
namespace tilesim::check {

struct DefaultShares {
  double any_word;    ///< No word may be further off.
  double most_words;  ///< At least half of them must be this near.
};
DefaultShares default_shares(ElementType type);

/// `sensitivity` is how far each reference moves, for each unit of relative change in the inputs.
/// That is the size of a sum's terms, which set its rounding error however much they cancel.
Values slack_for_cancellation(std::span<const Value> sensitivity, std::span<const Value> expected,
                              ElementType type, std::size_t per_call);

/// The same where no reference can be asked. The other words stand in for the terms.
Values slack_from_neighbours(std::span<const Value> expected);

/// For bfp16, one step of each word's block.
Values slack_for_blocks(const Values& expected, ElementType type, const Layout& layout);

/// The largest magnitude among them that is finite, or 0.
Value largest_finite(std::span<const Value> values);

}  // namespace tilesim::check
