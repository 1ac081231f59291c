#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tilesim {

/// 32 hex digits.
std::string digest(std::string_view text);

/// What `make` gives, kept on disk under `key` for as long as `is_fresh` says so. A damaged entry
/// is made again, and a cache that cannot be written only costs time. Any number of processes may
/// share one.
std::string cached(
    std::string_view key, const std::function<std::string()>& make,
    const std::function<bool(const std::string&)>& is_fresh = [](auto&) { return true; });

}  // namespace tilesim
