#pragma once

#include "xrt/experimental/xrt_hw_context.h"
