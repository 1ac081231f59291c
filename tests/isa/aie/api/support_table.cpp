#include "tests/isa/aie/api/support_table.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "sim/base/files.hpp"

namespace tilesim::test {

void SupportTable::note(const std::string& functions, const std::string& target,
                        const std::string& form, bool assumed) {
  auto row = std::ranges::find(rows_, functions, &Row::functions);
  if (row == rows_.end()) row = rows_.insert(row, {functions, {}});
  Cell& cell = row->targets[target == "aie2" ? 0 : 1];
  if (std::ranges::count(cell.forms, form) == 0) cell.forms.push_back(form);
  cell.assumed |= assumed;
}

std::string SupportTable::section() const {
  std::vector<Row> merged;
  for (const Row& row : rows_) {
    const auto alike = std::ranges::find(merged, row.targets, &Row::targets);
    if (alike == merged.end()) {
      merged.push_back(row);
    } else {
      alike->functions += ", " + row.functions;
    }
  }

  const auto listed = [](const Cell& cell) {
    if (cell.forms.empty()) return std::string("none");
    return fmt::format("{}{}", fmt::join(cell.forms, ", "), cell.assumed ? " (assumed)" : "");
  };
  std::string text =
      fmt::format("| **{}**{}{} | | |\n", heading_, evidence_.empty() ? "" : ": ", evidence_);
  for (const auto& [functions, targets] : merged) {
    const auto& [aie2, aie2p] = targets;
    text += fmt::format("| {} | {} | {} |\n", functions, listed(aie2),
                        aie2 == aie2p ? "the same" : listed(aie2p));
  }
  return text;
}

void SupportTable::check_docs() const {
  const std::filesystem::path path = source_dir() / "docs/aie/api-support.md";
  std::string page = read_file(path, 1 << 20);
  const std::size_t start = std::min(page.find("| **" + heading_ + "**"), page.size());
  const std::size_t size = page.find("| **", start + 1) - start;
  if (std::getenv("TILESIM_WRITE_DOCS") != nullptr) {
    replace_file(path, page.replace(start, size, section()));
  } else {
    INFO("set TILESIM_WRITE_DOCS and run this test to rewrite ", path.string());
    CHECK(page.substr(start, size) == section());
  }
}

}  // namespace tilesim::test
