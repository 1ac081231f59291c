#pragma once

#include "xrt/experimental/xrt_device.h"
