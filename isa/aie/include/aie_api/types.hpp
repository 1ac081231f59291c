// Kernels include this for the element types alone.
#pragma once

#include "aie_types.hpp"
