// What all of XRT's classes share. These headers are tilesim's own, and are C++17.
#pragma once

// Hosts count on XRT's headers to bring these in.
#include <algorithm>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <istream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace xrt::detail {

/// Copies name one object, which lasts as long as any of them.
template <class State>
class handle {
 public:
  handle() = default;
  explicit handle(std::shared_ptr<State> state) : state_(std::move(state)) {}

  explicit operator bool() const { return state_ != nullptr; }
  bool operator==(const handle& other) const { return state_ == other.state_; }
  bool operator!=(const handle& other) const { return state_ != other.state_; }
  bool operator<(const handle& other) const { return state_ < other.state_; }

  const std::shared_ptr<State>& get_handle() const { return state_; }
  State& own() const {
    if (!state_) throw std::runtime_error("this XRT object is empty");
    return *state_;
  }

 private:
  std::shared_ptr<State> state_;
};

/// A line of the host, for findings to point to. As a default argument, it is the caller's.
struct place {
  const char* file;
  unsigned line;

  static place here(const char* file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    return {file, line};
  }
};

/// Throws std::runtime_error.
[[noreturn]] void not_modelled(const std::string& what);

}  // namespace xrt::detail
