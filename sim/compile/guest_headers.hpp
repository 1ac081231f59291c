#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/compile/build_request.hpp"

namespace tilesim::compile {

/// The flags that tell clang where a source's headers are, and which to read first.
/// Throws BadRequest if the request's aie_api is no copy of AMD's headers, or too old a one.
std::vector<std::string> header_arguments(const Source& source, const BuildRequest& request);

/// Both take a file name from the debug information. AMD's headers count as guest headers.
bool is_guest_header(std::string_view path);
bool is_vendor_header(std::string_view path);

}  // namespace tilesim::compile
