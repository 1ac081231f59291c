#pragma once

#include "xrt/detail/handle.h"

using xuid_t = unsigned char[16];

namespace xrt {

class uuid {
 public:
  uuid() = default;
  uuid(const xuid_t bytes) { std::memcpy(bytes_, bytes, sizeof bytes_); }
  explicit uuid(const std::string& text);

  const xuid_t& get() const { return bytes_; }
  std::string to_string() const;

  operator bool() const { return *this != uuid(); }
  bool operator==(const uuid& other) const { return compare(other) == 0; }
  bool operator!=(const uuid& other) const { return compare(other) != 0; }
  bool operator<(const uuid& other) const { return compare(other) < 0; }

 private:
  int compare(const uuid& other) const { return std::memcmp(bytes_, other.bytes_, sizeof bytes_); }

  xuid_t bytes_{};
};

}  // namespace xrt
