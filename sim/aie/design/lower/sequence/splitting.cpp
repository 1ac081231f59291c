#include "sim/aie/design/lower/sequence/splitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "models/aie/descriptor.hpp"

namespace tilesim::design {
namespace {

using models::aie::Descriptor;

// The innermost first: three that a pass walks, then those that count passes. In elements.
using Pattern = std::vector<Dimension>;
constexpr std::size_t walked = 3, held = 4;

// Sizes and strides are at most 2^30, so their product with this fits.
constexpr std::int64_t too_many = std::int64_t{1} << 32;

std::int64_t steps(std::span<const Dimension> dimensions) {
  std::int64_t count = 1;
  for (const Dimension& each : dimensions) count = std::min(count * each.size, too_many);
  return count;
}

// Without outer dimensions of one step, beyond what a descriptor holds.
Pattern trimmed(Pattern pattern) {
  while (pattern.size() > held && pattern.back().size == 1) pattern.pop_back();
  pattern.resize(std::max(pattern.size(), held), {1, 0});
  return pattern;
}

Pattern squeezed(Pattern pattern) {
  const auto is_unit = [](const Dimension& each) { return each.size == 1; };
  pattern.erase(std::remove_if(pattern.begin() + 1, pattern.end(), is_unit), pattern.end());
  return trimmed(std::move(pattern));
}

bool is_contiguous(const Pattern& pattern) {
  for (std::size_t at = 0; at < walked; ++at) {
    if (pattern[at].size > 1 && pattern[at].stride != steps(std::span(pattern).first(at)))
      return false;
  }
  return true;
}

class Splitter {
 public:
  explicit Splitter(const Chain& chain)
      : whole_(chain), granule_(4 / std::gcd(chain.transfers[0].element_bytes, 4U)) {
    const auto most = [&](Descriptor::Field Descriptor::* member) -> std::int64_t {
      const auto fields = models::aie::descriptor_fields();
      return std::ranges::find(fields, member, &models::aie::DescriptorField::member)
          ->in(chain.port.tile.kind())
          .most();
    };
    const auto elements = [&](std::int64_t words) {
      return words * 4 / chain.transfers[0].element_bytes / granule_ * granule_;
    };
    // The third never wraps, so only the length bounds it.
    largest_ = {elements(most(&Descriptor::d0_size)), most(&Descriptor::d1_size), too_many,
                most(&Descriptor::iteration_size) + 1};
    longest_stride_ = elements(most(&Descriptor::d0_stride) + 1);
  }

  // The encoder names what is wrong with any other.
  [[nodiscard]] bool can_split(const Pattern& pattern) const {
    if (pattern.size() > whole_.port.tile.traits().descriptors) return false;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const auto& [size, stride, pad_before, pad_after] = pattern[at];
      if (size == 0 || pad_before + pad_after != 0) return false;
      if (size > 1 && (stride > longest_stride_ || (stride == 0 && at < walked))) return false;
    }
    return true;
  }

  [[nodiscard]] bool fits(const Pattern& pattern) const {
    if (pattern.size() > held) return false;
    for (std::size_t at = is_contiguous(pattern) ? walked : 0; at < held; ++at) {
      const Dimension& each = pattern[at];
      if (each.size > largest_[at] || (each.size > 1 && each.stride > longest_stride_))
        return false;
    }
    return true;
  }

  // Only the outermost dimension can be cut without changing the order of the words.
  void cut(const Pattern& stated, std::int64_t offset, std::vector<Chain>& slices) const {
    Pattern pattern = squeezed(stated);
    if (const auto fitting = factored(pattern)) {
      add(*fitting, offset, slices);
      return;
    }
    std::size_t outermost = pattern.size() - 1;
    while (pattern[outermost].size == 1) --outermost;
    const Dimension whole = pattern[outermost];
    std::int64_t part = std::min(whole.size, largest_[std::min(outermost, walked)]);
    pattern[outermost].size = part;
    if (!factored(pattern)) part = 1;
    for (std::int64_t first = 0; first < whole.size; first += part) {
      pattern[outermost].size = std::min(part, whole.size - first);
      cut(pattern, offset + first * whole.stride, slices);
    }
  }

 private:
  // Writes a dimension as two, while the descriptor has one to spare, until the pattern fits.
  [[nodiscard]] std::optional<Pattern> factored(const Pattern& pattern) const {
    if (fits(pattern)) return pattern;
    if (pattern.size() > held || pattern.back().size != 1) return std::nullopt;
    for (const std::size_t at : {1, 0}) {
      const Dimension whole = pattern[at];
      const std::int64_t unit = at == 0 ? granule_ : 1;
      std::int64_t part = std::min(whole.size / 2, largest_[at]) / unit * unit;
      while (part > 1 && whole.size % part != 0) part -= unit;
      if (part <= 1) continue;
      Pattern finer(pattern.begin(), pattern.end() - 1);
      finer[at].size = part;
      finer.insert(finer.begin() + static_cast<std::ptrdiff_t>(at) + 1,
                   {whole.size / part, std::min(whole.stride * part, too_many)});
      if (auto fitting = factored(finer)) return fitting;
    }
    return std::nullopt;
  }

  void add(const Pattern& pattern, std::int64_t offset, std::vector<Chain>& slices) const {
    const auto& traits = whole_.port.tile.traits();
    if (slices.size() == traits.descriptors) {
      exceed(whole_.transfers[0].place,
             fmt::format("this is too large for one descriptor, and splits into more than the {} "
                         "that a {} has",
                         traits.descriptors, traits.name));
    }
    Chain& slice = slices.emplace_back(whole_);
    Transfer& transfer = slice.transfers[0];
    transfer.offset += offset;
    transfer.length = steps(std::span(pattern).first(walked));
    transfer.dimensions.assign(pattern.rbegin() + 1, pattern.rend());
    transfer.iteration = pattern.back();
    if (slices.size() > 1) transfer.id.reset();
    slice.repeats = transfer.iteration.size - 1;
  }

  const Chain& whole_;
  std::int64_t granule_;  // The fewest elements that fill whole words.
  std::array<std::int64_t, held> largest_{};
  std::int64_t longest_stride_ = 0;
};

}  // namespace

bool is_contiguous(const Transfer& transfer) {
  return is_contiguous(trimmed({transfer.dimensions.rbegin(), transfer.dimensions.rend()}));
}

void linearise(Transfer& transfer) {
  std::int64_t covered = 1;
  for (const Dimension& each : Pattern(transfer.dimensions.rbegin(), transfer.dimensions.rend())) {
    if ((each.size > 1 && each.stride != covered) || each.pad_before + each.pad_after != 0) return;
    covered = std::min(covered * each.size, too_many);
  }
  if (covered == transfer.length) transfer.dimensions.clear();
}

Slices keep_whole(Chain chain) {
  for (Transfer& transfer : chain.transfers) {
    std::vector<Dimension>& dimensions = transfer.dimensions;
    if (dimensions.size() > held) {
      exceed(transfer.place,
             fmt::format("a task's descriptor has 4 dimensions, not {}", dimensions.size()));
    }
    if (dimensions.size() < held) continue;
    const Dimension outermost = dimensions.front();
    dimensions.erase(dimensions.begin());
    if (outermost.pad_before + outermost.pad_after != 0 || outermost.size == 0)
      exceed(transfer.place, "the repeating dimension cannot be padded or empty");
    if (transfer.iteration.size == 1) {
      transfer.iteration = outermost;
    } else if (outermost.size != 1) {
      exceed(transfer.place, "a descriptor has a fourth dimension or an 'iteration', not both");
    }
  }
  chain.repeats = 0;
  return {{std::move(chain)}};
}

Slices split(Chain chain) {
  const Transfer& transfer = chain.transfers[0];
  Pattern pattern = trimmed({transfer.dimensions.rbegin(), transfer.dimensions.rend()});
  const Splitter splitter(chain);
  if (!splitter.can_split(pattern) || transfer.iteration.size != 1)
    return keep_whole(std::move(chain));
  // Outer dimensions that stand still only repeat, which is the task's count's to do.
  for (std::size_t at = pattern.size(); at-- > walked;) {
    if (pattern[at].size != 1 && pattern[at].stride != 0) break;
    pattern[at].size = 1;
  }
  pattern = trimmed(std::move(pattern));
  if (transfer.dimensions.size() <= held && splitter.fits(pattern))
    return keep_whole(std::move(chain));

  Slices slices{{}, steps(std::span(pattern).subspan(walked))};
  splitter.cut(pattern, 0, slices.chains);
  if (slices.chains.size() == 1) {
    Chain& only = slices.chains[0];
    const std::int64_t common = std::gcd<std::int64_t>(slices.passes, only.repeats + 1);
    slices.passes /= common;
    only.repeats = (only.repeats + 1) / common - 1;
  }
  return slices;
}

void chain_up(Slices& slices) {
  std::vector<Chain>& chains = slices.chains;
  if (std::ranges::any_of(chains, [](const Chain& slice) { return slice.repeats != 0; })) return;
  std::vector<Transfer>& transfers = chains[0].transfers;
  for (const Chain& slice : std::span(chains).subspan(1)) {
    transfers.back().next = transfers.size();
    transfers.push_back(slice.transfers[0]);
  }
  chains.erase(chains.begin() + 1, chains.end());
}

}  // namespace tilesim::design
