#include "sim/aie/remarks/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "sim/aie/remarks/rows.hpp"
#include "sim/errors.hpp"

namespace tilesim::remarks {
namespace {

namespace fs = std::filesystem;

using Values = std::map<std::string, std::optional<std::uint64_t>>;

fs::path full(const fs::path& path) { return (fs::current_path() / path).lexically_normal(); }

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// Where `path` lies when `folder` takes the place of `root`. Empty when it is not under `root`.
std::optional<fs::path> moved(const fs::path& path, const fs::path& root, const fs::path& folder) {
  const fs::path rest = full(path).lexically_relative(root);
  if (*rest.begin() == "..") return std::nullopt;
  return rest == "." ? folder : folder / rest;
}

struct LoopRows {
  std::string prefix;
  std::string function;  // With its build.
  unsigned line;
  std::size_t position;  // Among the loops of its function.
  Values values;         // By what follows the prefix.
};

// The rows of one arm. Loops leave the list as they are paired.
struct Arm {
  explicit Arm(std::span<const BuildRemarks> builds) {
    std::map<std::string, std::size_t> loops_so_far;
    for (const BuildRemarks& build : builds) {
      std::map<const LoopRemarks*, LoopRows*> rows_by_loop;
      for (const LoopRemarks& loop : build.loops) {
        const std::string function = build.entry + '/' + loop.function;
        loops.push_back(
            {row_prefix(build, loop), function, loop.place.line, loops_so_far[function]++, {}});
        rows_by_loop[&loop] = &loops.back();
      }
      for (const Row& row : rows_of(build)) {
        if (LoopRows* loop = rows_by_loop[row.loop]) {
          loop->values[row.name.substr(loop->prefix.size())] = row.value;
        } else {
          totals[row.name] = row.value;
        }
      }
    }
  }

  [[nodiscard]] Values unpaired() const {
    Values all = totals;
    for (const LoopRows& loop : loops) {
      for (const auto& [suffix, value] : loop.values) all[loop.prefix + suffix] = value;
    }
    return all;
  }

  Values totals;
  std::list<LoopRows> loops;
};

// Equal rows are not enough: they would hide a loop that got worse behind one that is new.
template <class Key>
void pair_loops(Arm& before, Arm& after, Key LoopRows::* key, Comparison& comparison) {
  after.loops.remove_if([&](const LoopRows& loop) {
    const auto old = std::ranges::find_if(before.loops, [&](const LoopRows& other) {
      return other.function == loop.function && other.values == loop.values &&
             other.*key == loop.*key;
    });
    if (old == before.loops.end()) return false;
    if (old->prefix != loop.prefix) comparison.renamed.push_back({old->prefix, loop.prefix});
    before.loops.erase(old);
    return true;
  });
}

}  // namespace

BaselineArm find_baseline(const BuildRequest& current, const fs::path& folder) {
  if (!is_there(folder / ".") || folder.empty()) {
    throw BadRequest(fmt::format("the baseline '{}' is not a folder", folder.string()));
  }
  const fs::path& first = current.sources.front().path;
  fs::path root = full(first).parent_path();
  for (; !is_there(*moved(first, root, folder)); root = root.parent_path()) {
    if (root == root.root_path()) {
      throw BadRequest(fmt::format("the baseline '{}' does not hold '{}'", folder.string(),
                                   first.filename().string()));
    }
  }

  BaselineArm arm{current, root};
  for (Source& source : arm.request.sources) {
    if (const auto path = moved(source.path, root, folder)) {
      source.path = *path;
      source.text.reset();
    }
  }
  // A tree's baseline seldom has copies of its third-party headers.
  for (auto* headers : {&arm.request.include_dirs, &arm.request.forced_includes}) {
    for (fs::path& own : *headers) {
      if (const auto path = moved(own, root, folder); path && is_there(*path)) own = *path;
    }
  }
  return arm;
}

void compare(std::span<const BuildRemarks> before, std::span<const BuildRemarks> after,
             Comparison& comparison) {
  Arm old(before), now(after);
  pair_loops(old, now, &LoopRows::prefix, comparison);
  pair_loops(old, now, &LoopRows::line, comparison);
  pair_loops(old, now, &LoopRows::position, comparison);
  for (const auto& [name, value] : old.unpaired()) comparison.changed[name].before = value;
  for (const auto& [name, value] : now.unpaired()) comparison.changed[name].after = value;
  std::erase_if(comparison.changed,
                [](const auto& row) { return row.second.before == row.second.after; });

  if (std::ranges::equal(before, after, {}, &BuildRemarks::code_hash, &BuildRemarks::code_hash)) {
    comparison.warning =
        "both arms compile to the same code; check the baseline's folder, and that your edit is "
        "in code that the entry reaches";
  }
}

}  // namespace tilesim::remarks
