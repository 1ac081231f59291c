#pragma once

#include <string>
#include <vector>

namespace tilesim {
class Kernel;
class RiscvProgram;
struct DesignResult;
struct RiscvRecording;
struct RunRequest;
struct RunResult;
}  // namespace tilesim

// The pages of `tilesim run`. A `json` is the report that --json writes.
namespace tilesim::html {

std::string kernel_page(const Kernel& kernel, const RunRequest& request, const RunResult& result);

/// `path` is that of the `.mlir` file. The run must have recorded its timeline.
std::string design_page(const std::string& path, const DesignResult& result);

/// A run without timing has no recording.
std::string riscv_page(const std::string& json, const RiscvProgram& program,
                       const RiscvRecording* recording);

/// For sources that could not be built.
std::string failure_page(const std::string& message);

}  // namespace tilesim::html
