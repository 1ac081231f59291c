#pragma once

#include <string_view>

#include "sim/clang/llvm_fwd.hpp"
#include "sim/report/finding.hpp"

// A surprise is a result that is the device's, but not what the source seems to ask for. A marker
// passes it on, beside a value that says which of its bytes are harmed.
namespace tilesim::compile {

/// The marker returns `device`. `harm` is an i1, or has the size of `device`.
llvm::CallInst* emit_surprise(llvm::IRBuilderBase& builder, llvm::Value* device, llvm::Value* harm,
                              const Trap& trap, std::string_view message);

/// Inlines the judge of each of the headers' surprises (tilesim/surprise.h). It runs after the
/// optimiser, whose inlining and unrolling must not see that code.
void inline_judges(llvm::Function& function);

/// Passes `result` through a marker after `harm`, which is computed right after `result`. `harm` is
/// an i1, or a vector with a lane for each of the result's.
void mark_surprise(llvm::Instruction& result, llvm::Instruction& harm, const Trap& trap,
                   std::string_view message);

/// Gives AMD's `to_vector` from an acc32 to 32-bit lanes the surprise that ours has.
void mark_vendors_ignored_shift(llvm::Function& function);

/// The API's `neq` of sixteen 32-bit lanes also sets the other 16 bits of its mask's word. This
/// marks the user's calls that read the whole word, under our headers and under AMD's.
void mark_stray_mask_bits(llvm::Function& function);

/// Removes a marker whose harm is a constant false, and says whether it did.
bool remove_if_harmless(llvm::Instruction& marker);

/// The id, message and advice of a marker, as a line each.
std::string_view text_of_surprise(const llvm::CallInst& marker);

}  // namespace tilesim::compile
