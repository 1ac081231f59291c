#pragma once

namespace llvm {
class Function;
}

namespace tilesim::compile {

/// Marks as a surprise each sum that outgrows an acc32. It reads the optimised IR.
void mark_accumulator_overflows(llvm::Function& function);

}  // namespace tilesim::compile
