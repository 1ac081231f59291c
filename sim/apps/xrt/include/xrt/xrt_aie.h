// The graphs and GMIO ports of Versal are not modelled. Some hosts for NPUs include this anyway.
#pragma once

#include "xrt/xrt_bo.h"
