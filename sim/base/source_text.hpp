#pragma once

#include <string>

#include "sim/compile/source.hpp"

// A source as the command and contracts spell it: kernel.cc,-DX=1,-DY,object=k.o,prefix=a_.
namespace tilesim {

/// Other commas belong to a macro or to the file's name. Throws BadRequest.
Source parse_source(std::string text);
std::string to_string(const Source& source);

bool is_mlir(const Source& source);

}  // namespace tilesim
