#include "sim/aie/schedule/assign.hpp"

#include <llvm/ADT/STLExtras.h>

#include <llvm/ADT/DenseMap.h>

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>
#include <set>

#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/liveness.hpp"

namespace tilesim::schedule {
namespace {

// From AIEWawRegRewriter.cpp of Xilinx/llvm-aie: results that take so long are renamed first.
constexpr int slow_result = 3;

// Values that must lie at set places in one register: the halves of an operand, or a loop's
// variable and its next value.
struct Web {
  struct Member {
    unsigned value;
    int offset;
  };
  std::vector<Member> members;
  std::optional<int> home = {};  ///< Its first part in the file.
};

class FileAssigner {
 public:
  FileAssigner(const MachineBlock& block, const std::vector<LiveRange>& ranges, File file,
               aie::Architecture target)
      : block_(block),
        ranges_(ranges),
        file_(file),
        target_(target),
        web_of_(block.values.size()),
        webs_(block.values.size()),
        taken_(capacity(file, target)) {
    for (unsigned value = 0; value < webs_.size(); ++value) {
      web_of_[value] = value;
      if (parts(value) != 0 && ranges[value].end != 0) webs_[value].members.push_back({value, 0});
    }
    join_webs();
    std::erase_if(webs_, [](const Web& web) { return web.members.empty(); });
    std::ranges::stable_sort(webs_, {}, [&](const Web& web) { return span(web).start; });
  }

  Homes run() {
    for (Web& web : webs_) {
      const std::vector<int> homes = free_homes(web);
      if (!homes.empty()) take(web, homes.front());
    }
    if (block_.is_loop && (file_ == File::vector || file_ == File::accumulator)) spread();
    Homes homes(block_.values.size());
    for (const Web& web : webs_) {
      for (const auto [value, offset] : web.members) {
        if (web.home) homes[value] = *web.home + offset;
      }
    }
    return homes;
  }

 private:
  [[nodiscard]] int parts(unsigned value) const {
    return parts_of(block_.values[value], file_, target_);
  }

  [[nodiscard]] int width(const Web& web) const {
    int width = 0;
    for (const auto [value, offset] : web.members) width = std::max(width, offset + parts(value));
    return std::bit_ceil<unsigned>(width);
  }

  [[nodiscard]] LiveRange span(const Web& web) const {
    LiveRange span{INT_MAX, 0};
    for (const auto [value, offset] : web.members)
      span = {std::min(span.start, ranges_[value].start), std::max(span.end, ranges_[value].end)};
    return span;
  }

  void join_webs() {
    for (unsigned value = 0; value < webs_.size(); ++value) {
      int offset = 0;
      for (const unsigned source : block_.values[value].carried_from) {
        join(value, source, offset);
        offset += parts(source);
      }
    }
    for (const MachineInstruction& instruction : block_.code) {
      for (const auto [at, input] : llvm::enumerate(instruction.inputs)) {
        if (input.continues && at != 0) {
          const unsigned before = instruction.inputs[at - 1].value;
          join(before, input.value, parts(before));
        }
      }
      // A pointer, or a stream's state, is updated in place.
      for (const Input& input : instruction.inputs) {
        if ((file_ == File::pointer || file_ >= File::load_fifo) && instruction.output &&
            !instruction.has(Kind::copy))
          join(input.value, *instruction.output, 0);
      }
    }
  }

  // Puts `second` that far past `first`, unless two values would then need one part at once.
  void join(unsigned first, unsigned second, int distance) {
    Web& to = webs_[web_of_[first]];
    Web& from = webs_[web_of_[second]];
    if (&to == &from || to.members.empty() || from.members.empty()) return;
    const auto offset_in = [](const Web& web, unsigned value) {
      return std::ranges::find(web.members, value, &Web::Member::value)->offset;
    };
    const int shift = offset_in(to, first) + distance - offset_in(from, second);
    for (const auto [value, offset] : from.members) {
      for (const auto [other, other_offset] : to.members) {
        const LiveRange place{offset + shift, offset + shift + parts(value)};
        if (place.overlaps({other_offset, other_offset + parts(other)}) &&
            ranges_[value].overlaps(ranges_[other]))
          return;
      }
    }
    for (Web::Member& member : to.members) member.offset += std::max(-shift, 0);
    for (const auto [value, offset] : std::exchange(from.members, {})) {
      to.members.push_back({value, offset + std::max(shift, 0)});
      web_of_[value] = web_of_[first];
    }
  }

  // Calls `visit(part, range)` for all that the web would take, until one returns false.
  template <class Visit>
  bool all_parts(const Web& web, int home, const Visit& visit) const {
    for (const auto [value, offset] : web.members) {
      for (int part = 0; part < parts(value); ++part) {
        if (!visit(home + offset + part, ranges_[value])) return false;
      }
    }
    return true;
  }

  // In the order that Peano tries them, in which every low half comes before the high ones.
  [[nodiscard]] std::vector<int> free_homes(const Web& web) const {
    const auto is_free = [&](int part, LiveRange range) {
      const auto next = taken_[part].upper_bound(range.start);
      return next == taken_[part].end() || next->second >= range.end;
    };
    const int size = width(web);
    const int whole = std::max<int>(taken_.size() / issue::registers(file_, target_).count, size);
    std::vector<int> homes;
    for (int within = 0; within < whole; within += size) {
      for (int home = within; home + size <= std::ssize(taken_); home += whole) {
        if (all_parts(web, home, is_free)) homes.push_back(home);
      }
    }
    return homes;
  }

  void take(Web& web, int home) {
    web.home = home;
    all_parts(web, home, [&](int part, LiveRange range) {
      taken_[part][range.end] = range.start;
      return true;
    });
  }

  // The webs that the loop writes. Slow results come first, so that they have registers to
  // themselves.
  [[nodiscard]] std::vector<Web*> renamed() {
    const std::vector<int> producers = block_.producers();
    std::vector<std::tuple<bool, int, Web*>> written;
    for (Web& web : webs_) {
      int last = -1;
      for (const auto [value, offset] : web.members) last = std::max(last, producers[value]);
      if (last >= 0)
        written.emplace_back(block_.code[last].issue.latency < slow_result, last, &web);
    }
    std::ranges::sort(written);
    const auto webs = written | std::views::elements<2>;
    return {webs.begin(), webs.end()};
  }

  // The web of an operand that is as wide as each web, and that only its one writer reads.
  [[nodiscard]] llvm::DenseMap<const Web*, const Web*> spent_operands() const {
    const std::vector<int> producers = block_.producers();
    std::vector<const Web*> holders(block_.values.size());
    for (const Web& web : webs_) {
      for (const auto [value, offset] : web.members) holders[value] = &web;
    }
    std::vector<std::set<unsigned>> readers(block_.values.size());
    for (const auto [index, instruction] : llvm::enumerate(block_.code)) {
      for (const Input& input : instruction.inputs) readers[input.value].insert(index);
    }
    llvm::DenseMap<const Web*, const Web*> spent;
    for (const MachineInstruction& writer : block_.code) {
      const Web* web = writer.output ? holders[*writer.output] : nullptr;
      if (web == nullptr || web->members.size() != 1) continue;
      for (const Input& input : writer.inputs) {
        const Web* operand = holders[input.value];
        if (operand != nullptr && producers[input.value] >= 0 && readers[input.value].size() == 1 &&
            width(*operand) == width(*web))
          spent.try_emplace(web, operand);
      }
    }
    return spent;
  }

  // Renames by least recent use, and keeps the first choices if that leaves a web with no register.
  // Once no fresh register is left, a result takes that of an operand which it spends.
  void spread() {
    const std::pair first_choices(webs_, taken_);
    const std::vector<Web*> order = renamed();
    for (Web* web : order) {
      if (!web->home) continue;
      all_parts(*web, *std::exchange(web->home, {}), [&](int part, LiveRange range) {
        taken_[part].erase(range.end);
        return true;
      });
    }
    const auto spent = spent_operands();
    std::vector<int> last_taken(taken_.size());
    for (const auto [time, web] : llvm::enumerate(order)) {
      const std::vector<int> homes = free_homes(*web);
      if (homes.empty() && !first_choices.first[web - webs_.data()].home) continue;
      if (homes.empty()) {
        std::tie(webs_, taken_) = first_choices;
        return;
      }
      const auto times = [&](int home) { return std::span(last_taken).subspan(home, width(*web)); };
      const auto last_time = [&](int home) { return std::ranges::max(times(home)); };
      int home = std::ranges::min(homes, {}, last_time);
      const Web* operand = spent.lookup(web);
      if (last_time(home) != 0 && operand != nullptr && llvm::is_contained(homes, operand->home))
        home = operand->home.value_or(home);
      take(*web, home);
      std::ranges::fill(times(home), time + 1);
    }
  }

  const MachineBlock& block_;
  const std::vector<LiveRange>& ranges_;
  File file_;
  aie::Architecture target_;
  std::vector<unsigned> web_of_;
  std::vector<Web> webs_;
  std::vector<std::map<int, int>> taken_;  // For each part, the start of each range by its end.
};

}  // namespace

Homes assign_registers(const MachineBlock& block, const std::vector<LiveRange>& ranges, File file) {
  return FileAssigner(block, ranges, file, block.target).run();
}

}  // namespace tilesim::schedule
