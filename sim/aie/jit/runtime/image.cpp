#include "sim/aie/jit/runtime/image.hpp"

#include "sim/aie/program_memory.hpp"

namespace tilesim::jit {
namespace {

// Code sizes are predictions. Past this, their error is no likely excuse.
constexpr std::uint64_t clearly_too_large = program_memory_bytes * 5 / 4;

}  // namespace

std::uint64_t Image::program_bytes(std::span<const std::size_t> entries) const {
  std::map<std::string, std::uint32_t> linked;
  for (const std::size_t entry : entries)
    linked.insert(code_bytes[entry].begin(), code_bytes[entry].end());
  std::uint64_t total = machine_code_bytes;
  for (const auto& [function, bytes] : linked) total += bytes;
  return total;
}

void Image::note_findings(std::span<const std::size_t> entries, const std::string& name,
                          const SourceLocation& place, report::FindingLog& log) const {
  for (std::size_t index = 0; index < finding_count; ++index)
    log.note(*sites[index].trap, sites[index].place, sites[index].message);

  const std::uint64_t total = program_bytes(entries);
  if (total <= program_memory_bytes) return;
  const bool is_sure = total > clearly_too_large || machine_code_bytes > program_memory_bytes;
  log.note(is_sure ? trap::program_far_too_large : trap::program_memory, place,
           report::program_too_large(name, total, total != machine_code_bytes));
}

}  // namespace tilesim::jit
