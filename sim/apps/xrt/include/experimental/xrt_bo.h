#pragma once

#include "xrt/experimental/xrt_bo.h"
