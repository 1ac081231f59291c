// The half of the API that stands on the multiplier.
#pragma once

#include "accumulate.hpp"
#include "block_stream.hpp"
#include "buffer_stream.hpp"
#include "elementary.hpp"
#include "fft.hpp"
#include "fixed_point.hpp"
#include "linear_approx.hpp"
#include "mmul.hpp"
#include "mul.hpp"
#include "parallel_lookup.hpp"
#include "sliding_mul_ch.hpp"
