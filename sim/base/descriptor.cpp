#include "sim/base/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>

#include <system_error>

#include "models/interrupt.hpp"

namespace tilesim {

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
    check_interrupt();
  }
  return true;
}

bool Descriptor::becomes_readable() const {
  constexpr int milliseconds = 20;
  pollfd wanted{number_, POLLIN, 0};
  const bool is_ready = poll(&wanted, 1, milliseconds) > 0;
  check_interrupt();
  return is_ready;
}

bool Descriptor::read(std::span<char> bytes) const {
  while (!bytes.empty()) {
    if (!becomes_readable()) continue;
    const ssize_t got = ::read(number_, bytes.data(), bytes.size());
    if (got <= 0) return false;
    bytes = bytes.subspan(got);
  }
  return true;
}

Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
}

}  // namespace tilesim
