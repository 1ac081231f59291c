#pragma once

#include "xrt/detail/xrt_mem.h"
