#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/compile/build_request.hpp"

namespace tilesim::compile {

/// The flags that tell clang where the guest headers are, and which to read first.
/// Throws BadRequest if the request's aie_api is no copy of AMD's headers, or too old a one.
std::vector<std::string> system_header_arguments(const BuildRequest& request);
std::vector<std::string> user_header_arguments(const Source& source, const BuildRequest& request);

/// A text that changes whenever one of the guest headers does.
std::string system_header_stamp(const BuildRequest& request);

/// Both take a file name from the debug information. AMD's headers count as guest headers.
bool is_guest_header(std::string_view path);
bool is_vendor_header(std::string_view path);

}  // namespace tilesim::compile
