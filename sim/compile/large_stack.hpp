#pragma once

#include <functional>

namespace tilesim::compile {

/// Does the work on a stack that is deep enough for clang, and passes on what it throws.
void on_large_stack(const std::function<void()>& work);

}  // namespace tilesim::compile
