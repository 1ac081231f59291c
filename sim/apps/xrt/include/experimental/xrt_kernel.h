#pragma once

#include "xrt/experimental/xrt_kernel.h"
