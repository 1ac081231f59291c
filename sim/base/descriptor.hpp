#pragma once

#include <unistd.h>

#include <span>
#include <string_view>
#include <utility>

namespace tilesim {

/// An open file or pipe, which is closed with this object. A negative number stands for none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

  // These return false on failure, and errno says why.
  [[nodiscard]] bool write(std::string_view bytes) const;
  bool close() { return is_open() && ::close(std::exchange(number_, -1)) == 0; }

  /// Whether a read would return at once. It waits a few milliseconds, and throws Interrupted.
  [[nodiscard]] bool becomes_readable() const;
  /// Fills `bytes`, unless the other end closes first. Throws Interrupted.
  [[nodiscard]] bool read(std::span<char> bytes) const;

 private:
  int number_;
};

struct Pipe {
  Descriptor read_end, write_end;

  /// Throws std::system_error.
  Pipe();
};

}  // namespace tilesim
