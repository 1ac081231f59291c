#pragma once

#include <functional>

namespace tilesim::compile {

/// Does the work on a stack that is deep enough for clang, and passes on what it throws. A fatal
/// error of LLVM's, which would end the process, is thrown as CannotBuild.
void on_large_stack(const std::function<void()>& work);

}  // namespace tilesim::compile
