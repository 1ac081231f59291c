#pragma once

#include "xrt/detail/ert.h"
