// The sweep writes docs/aie/api-support.md. Each of its tests owns one section, which lists what
// that test ran.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tests/support/guest.hpp"

namespace tilesim::test {

inline const std::vector<std::string> both_targets{"aie2", "aie2p"};

inline Architecture architecture_of(const std::string& target) {
  return target == "aie2" ? Architecture::aie2 : Architecture::aie2p;
}

/// The name that the table gives a type: `int8` for `uint8` too.
inline std::string signless(const std::string& type) { return type.substr(type[0] == 'u' ? 1 : 0); }

inline bool is_assumption(const Finding& finding) { return finding.trap.id == "assumed-semantics"; }

class SupportTable {
 public:
  /// `evidence` is where the rules of these functions come from, if not from AMD's source.
  explicit SupportTable(std::string heading, std::string evidence = "")
      : heading_(std::move(heading)), evidence_(std::move(evidence)) {}

  /// Records that `functions` ran in this form, and whether that run leaned on an assumed rule.
  void note(const std::string& functions, const std::string& target, const std::string& form,
            bool assumed);

  /// Fails unless the page has this section. With TILESIM_WRITE_DOCS set, it writes it there.
  void check_docs() const;

 private:
  struct Cell {
    std::vector<std::string> forms;
    bool assumed = false;
    bool operator==(const Cell&) const = default;
  };
  struct Row {
    std::string functions;
    std::array<Cell, 2> targets;
  };

  [[nodiscard]] std::string section() const;

  std::string heading_, evidence_;
  std::vector<Row> rows_;
};

}  // namespace tilesim::test
