#pragma once

#include <cstdint>

// The maths of each AIE kernel that is timed, as anyone would write it. Matrices are row-major.
namespace tilesim::benchmarks::plain {

void matmul_int8(const std::int8_t* a, const std::int8_t* b, std::int32_t* c);  ///< 64 x 64 x 64.
void matmul_float(const float* a, const float* b, float* c);                    ///< 32 x 64 x 32.
void mac(const float* a, const float* b, const float* c, float* y);             ///< Of 4096.
void softmax(const float* logits, float* probabilities);                        ///< Of 256.

}  // namespace tilesim::benchmarks::plain
