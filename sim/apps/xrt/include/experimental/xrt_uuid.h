#pragma once

#include "xrt/experimental/xrt_uuid.h"
