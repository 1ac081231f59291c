// tilesim knows a release that it can run by this switch.
#pragma once

#define __AIE_API_COMPLEX_VECTOR_SUPPORT__ 0  // NOLINT(bugprone-reserved-identifier)
