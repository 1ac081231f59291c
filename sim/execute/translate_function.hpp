#pragma once

namespace llvm {
class Function;
}

namespace tilesim::execute {

class HostModule;
class Ledger;

/// Writes a guest function anew as host code that counts its cycles and has no pointer into the
/// host: every access goes through the Machine. What is not listed here is refused by name.
void translate_function(llvm::Function& guest, HostModule& host, Ledger& ledger);

}  // namespace tilesim::execute
