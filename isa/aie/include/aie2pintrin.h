#pragma once

#include "tilesim/intrinsics.h"
