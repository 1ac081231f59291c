#pragma once

#include "isa/aie/context.hpp"
