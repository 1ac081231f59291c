#pragma once

namespace tilesim {

/// The vector instructions that fast paths may use: those of x86-64, x86-64-v3 and x86-64-v4.
/// Any other host is `baseline`. No level changes a result.
enum class HostLevel { baseline, avx2, avx512 };

/// The best level that both the CPU and the environment variable TILESIM_HOST allow. That is read
/// once. Throws std::invalid_argument if it names no level.
HostLevel host_level();

}  // namespace tilesim
