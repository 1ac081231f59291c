#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/compile/build_request.hpp"
#include "sim/compile/signature.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace tilesim::compile {

/// The lines of a loop as the user wrote it. The optimiser may have unrolled it since.
struct SourceLoop {
  SourceLocation start;
  unsigned last_line = 0;
};

/// The IR that Peano's instruction selector would be given, as near as stock LLVM can make it.
struct GuestProgram {
  aie::Architecture target;
  unsigned max_stages;
  std::unique_ptr<llvm::Module> module;
  std::vector<Signature> entries;  ///< In the order of the request.
  std::vector<SourceLoop> loops;
  std::string warnings;
};

GuestProgram build_guest_program(const BuildRequest& request, llvm::LLVMContext& context);

}  // namespace tilesim::compile
