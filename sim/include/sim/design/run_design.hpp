#pragma once

#include <iosfwd>
#include <memory>

#include "models/aie/dispatch.hpp"
#include "sim/compile/build_request.hpp"
#include "sim/compile/signature.hpp"
#include "sim/design/design_result.hpp"
#include "sim/run/run.hpp"

// The public API for whole designs.
namespace tilesim {

struct DesignRequest {
  std::filesystem::path path;            ///< MLIR, an xclbin, a PDI or a full ELF.
  std::optional<std::string> text = {};  ///< Read in place of what the file holds.
  std::optional<aie::Architecture> target = {};
  std::string device = {}, sequence = {};  ///< A binary's sequences are its kernels.
  BuildRequest kernels = {};               ///< Its target and entries come from the design.
  /// The instruction stream of an xclbin or a PDI, unless each dispatch brings its own.
  std::optional<Source> instructions = {};
};

/// An argument of the runtime sequence.
struct DesignParameter {
  Parameter parameter;
  std::uint64_t bytes = 0;  ///< Of a buffer. In a binary, as far as its descriptors reach.
};

struct DesignRun {
  /// They are used in place, so move them in. An `in` holds a part for each dispatch.
  std::vector<Argument> arguments = {};
  std::uint64_t max_cycles = RunRequest().max_cycles;  ///< Of all the dispatches together.
  bool records_timeline = false;   ///< Keeps the actors' spans, and the result's `streams`.
  std::ostream* output = nullptr;  ///< For the kernels' printf.
  std::uint32_t calls = 1;         ///< How often the sequence is dispatched.
  /// Scratchpad parameters, each with one value or with one for each dispatch.
  std::map<std::string, std::vector<double>> parameters = {};
  std::optional<Source> instructions = {};  ///< In place of the request's.
  /// In place of `arguments`, where all are buffers: the caller's own memory, with no copy. It then
  /// tells which words were read and written.
  std::span<models::aie::HostBuffer> memory = {};
  std::string kernel = {};  ///< Another of the binary's, from now on, on the same array.
};

namespace design {
class LoweredDesign;
}

/// An `aie.mlir` or a shipped binary, read and lowered. Its cores are compiled when they first run,
/// and copies share them. All here throws BadRequest or CannotBuild.
class ArrayDesign {
 public:
  explicit ArrayDesign(DesignRequest request);

  [[nodiscard]] aie::Architecture target() const;
  /// The runtime sequence, as if it were a function.
  [[nodiscard]] const Signature& sequence() const;
  [[nodiscard]] const std::vector<DesignParameter>& parameters() const;
  /// One for each of so many arguments, if it takes that many. A binary takes spare buffers too.
  [[nodiscard]] std::vector<DesignParameter> parameters_for(std::size_t count) const;

  /// Compiles the cores now, if no run has, and gives the compiler's warnings.
  [[nodiscard]] std::string compile() const;
  /// On an array of its own, fresh from reset.
  [[nodiscard]] DesignResult run(DesignRun settings) const;

 private:
  friend class HardwareContext;
  std::shared_ptr<design::LoweredDesign> lowered_;
};

/// An array that a design has configured. Each dispatch finds its memory, locks and FIFOs as the
/// last one left them. Any thread may use it, one at a time.
class HardwareContext {
 public:
  explicit HardwareContext(const ArrayDesign& design);
  HardwareContext(HardwareContext&&) noexcept;
  HardwareContext& operator=(HardwareContext&&) noexcept;
  ~HardwareContext();

  /// Once a dispatch has been stopped or interrupted, the array is stuck, and this throws.
  DesignResult dispatch(DesignRun settings);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tilesim
