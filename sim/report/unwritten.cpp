#include "sim/report/unwritten.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "sim/report/traps.hpp"

namespace tilesim::report {

void check_written(const Slot& slot, std::span<const std::uint8_t> written, FindingLog& log) {
  const Buffer& buffer = *slot.buffer();
  const unsigned size = traits(buffer.data.type).bytes;
  const std::uint64_t count = std::min(buffer.valid.value_or(UINT64_MAX), written.size() / size);
  written = written.first(count * size);
  if (written.empty() || std::memchr(written.data(), 0, written.size()) == nullptr) return;
  const auto describe = [&] {
    std::vector<std::size_t> missed;
    for (std::size_t index = 0; index < count; ++index) {
      if (std::ranges::count(written.subspan(index * size, size), 0) != 0) missed.push_back(index);
    }
    return fmt::format("{} of the {} elements of {} were never stored, from index {} to {}",
                       missed.size(), count, slot.name(), missed.front(), missed.back());
  };
  log.raise(trap::unwritten_output, slot.entry.location, describe, written.data());
}

}  // namespace tilesim::report
