#pragma once

namespace llvm {
class Function;
}

namespace tilesim::compile {

/// Marks what only the source still knows: each loop's promise, each divisor and each restrict
/// scope. Takes a function as clang wrote it.
void insert_checks(llvm::Function& function);

/// Removes the checks that the optimiser has proved, so that they stand in nobody's way.
bool remove_proved_checks(llvm::Function& function);

}  // namespace tilesim::compile
