#pragma once

#include <string>

namespace tilesim::binary {

class BundleMeter;
class CoreBuilder;

/// Whether we supply it, as a function of the C library or as a runtime routine.
bool is_routine(const std::string& symbol);

/// Emits a call of one, or of a function of the sources, with its arguments and its result where
/// Peano puts them.
void call_routine(CoreBuilder& ir, BundleMeter& meter, const std::string& symbol);

}  // namespace tilesim::binary
