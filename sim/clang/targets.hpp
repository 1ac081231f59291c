#pragma once

namespace tilesim::compile {

/// Lets LLVM make code for this host, and disassemble RISC-V's. Its registry of targets has no
/// lock, so all are added at once, by the first thread that asks.
void register_targets();

}  // namespace tilesim::compile
