#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tilesim {

/// What `make` gives, kept on disk under `key`. A damaged entry is made again, and a cache that
/// cannot be written only costs time. Any number of processes may share one.
std::string cached(std::string_view key, const std::function<std::string()>& make);

}  // namespace tilesim
