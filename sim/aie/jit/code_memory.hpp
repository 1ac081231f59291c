#pragma once

#include <memory>

namespace llvm::jitlink {
class JITLinkMemoryManager;
}

namespace tilesim::jit {

/// Memory for host code, at addresses that no earlier code has had. libgcc 14.2 loses the unwind
/// tables of code that lies across the start of code that has gone, and a Stop that is thrown
/// through it would end the process.
std::unique_ptr<llvm::jitlink::JITLinkMemoryManager> make_code_memory();

}  // namespace tilesim::jit
