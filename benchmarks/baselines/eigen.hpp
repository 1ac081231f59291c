#pragma once

#include <cstddef>
#include <cstdint>

namespace tilesim::benchmarks {

/// C = A B on one thread, for row-major squares with that side.
void eigen_gemm(std::size_t side, const float* a, const float* b, float* c);
void eigen_gemm(std::size_t side, const std::int8_t* a, const std::int8_t* b, std::int32_t* c);

}  // namespace tilesim::benchmarks
