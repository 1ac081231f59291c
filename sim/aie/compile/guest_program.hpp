#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/aie/binary/objects.hpp"
#include "sim/aie/compile/front_end/chess_hints.hpp"
#include "sim/aie/compile/link/design_link.hpp"
#include "sim/aie/compile/optimise.hpp"
#include "sim/clang/dependencies.hpp"
#include "sim/clang/llvm_fwd.hpp"
#include "sim/compile/build_request.hpp"
#include "sim/compile/signature.hpp"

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
  std::vector<Signature> entries = {};  ///< In the order of the request.
  std::vector<SourceLoop> loops = {};
  std::vector<SourceLocation> lines = {};      ///< If the request records them. They may repeat.
  std::vector<std::string> unset_locals = {};  ///< Those that are declared with no value.
  std::vector<FailedPragma> failed_pragmas = {};
  std::vector<ChessHint> chess_hints = {};  ///< Of all the sources, reached or not.
  std::string warnings = {};
  std::map<std::filesystem::path, std::string> files = {};
  Dependencies dependencies = {};
  std::vector<Finding> findings = {};  ///< Of the compiler and the linker.
  binary::Objects machine_code = {};   ///< That it may call, or whose functions are entries.
};

GuestProgram build_guest_program(const BuildRequest& request, llvm::LLVMContext& context);

/// One for each of the design's programs, from one reading of the sources. Throws CannotLink too.
std::vector<GuestProgram> build_cores(const BuildRequest& request, const DesignLink& design,
                                      llvm::LLVMContext& context);

/// The optimised IR with no file names or lines, for telling whether two builds are the same code.
std::string code_text(const BuildRequest& request);

/// A program for each entry alone, from one reading of the sources. Here an empty name stands for
/// every `extern "C"` function.
std::vector<GuestProgram> build_each_entry(const BuildRequest& request, llvm::LLVMContext& context);

}  // namespace tilesim::compile
