#pragma once

#include "sim/check/judge/diff.hpp"
#include "sim/check/mutate/mutation.hpp"

namespace tilesim::check {

struct MutantResult {
  enum class Fate {
    killed,      ///< A case failed.
    survived,    ///< Words changed, and every case still passed.
    equivalent,  ///< No word changed on any data.
    unreached,   ///< No case runs its line.
    invalid,     ///< It does not compile, so it says nothing.
  };

  Fate fate;
  std::string reason;  ///< What killed it, or why it may have lived.

  [[nodiscard]] bool ok() const { return fate != Fate::survived && fate != Fate::unreached; }
};

/// Proves the gate: breaks the kernel on purpose, one mutation at a time.
class Mutator {
 public:
  /// `coverage` is each case's, from a check that it passed. Throws BadRequest or CannotBuild.
  Mutator(std::vector<Case> cases, std::vector<Coverage> coverage, Sampling sampling,
          BuildCache& builds);

  /// Those in code that some case's entry could reach, in the order of the source.
  [[nodiscard]] const std::vector<Mutation>& mutations() const { return mutations_; }
  [[nodiscard]] MutantResult run(const Mutation& mutation) const;

 private:
  [[nodiscard]] MutantResult run(const Mutation& mutation, const Case& original,
                                 BuildCache& builds) const;

  std::vector<Case> cases_;
  std::vector<Coverage> coverage_;
  Sampling sampling_;
  BuildCache builds_;
  std::vector<Mutation> mutations_;
};

}  // namespace tilesim::check
