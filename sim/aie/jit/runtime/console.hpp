#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace tilesim::jit {

/// Where a kernel's printf goes. It falls silent after a limit, so that a runaway loop can end.
class Console {
 public:
  static constexpr std::size_t max_bytes = 16 << 20;

  explicit Console(std::ostream* stream) : stream_(stream) {}

  [[nodiscard]] bool is_full() const { return written_ > max_bytes; }
  void write(std::string_view text);

 private:
  std::ostream* stream_;
  std::size_t written_ = 0;
};

/// Gives printf's next argument, which has 64 bits or 32. None if there is no more.
using NextArgument = std::function<std::optional<std::uint64_t>(bool is_wide)>;

/// printf's text for a 32-bit guest. A directive that is unknown, or lacks its argument, stays as
/// it was written.
std::string format_guest_text(std::string_view format, const NextArgument& next,
                              const std::function<std::string(std::uint64_t)>& read_string);

}  // namespace tilesim::jit
