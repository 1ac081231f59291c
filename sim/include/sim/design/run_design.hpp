#pragma once

#include <iosfwd>
#include <memory>

#include "models/aie/activity.hpp"
#include "sim/compile/build_request.hpp"
#include "sim/compile/signature.hpp"
#include "sim/run/run.hpp"

// The public API for whole designs.
namespace tilesim {

struct DesignRequest {
  std::filesystem::path path;
  std::optional<std::string> text = {};  ///< Read in place of what the file holds.
  std::optional<aie::Architecture> target = {};
  std::string device = {}, sequence = {};
  BuildRequest kernels = {};  ///< Its target and entries come from the design.
};

/// An argument of the runtime sequence.
struct DesignParameter {
  Parameter parameter;
  std::uint64_t bytes = 0;  ///< Of a buffer.
};

struct DesignRun {
  std::vector<Argument> arguments = {};
  std::uint64_t max_cycles = RunRequest().max_cycles;
  bool records_timeline = false;
  std::ostream* output = nullptr;  ///< For the kernels' printf.
};

/// A core or a DMA channel.
struct Actor {
  models::aie::Port port;
  std::string name;
  models::aie::Activity activity;
};

struct DesignResult {
  aie::Architecture target;
  std::map<std::size_t, Array> outputs = {};  ///< By argument index.
  std::uint64_t cycles = 0;                   ///< Predicted.
  std::vector<Actor> cores = {}, channels = {};
  bool stopped = false;
  std::vector<Finding> findings = {};
  std::vector<Clamps> clamps = {};  ///< Of all cores.
  std::vector<std::string> notes = {};
  std::string warnings = {};  ///< The compiler's.

  /// The busiest. Null where nothing ran.
  [[nodiscard]] const Actor* bottleneck() const;
  [[nodiscard]] std::size_t error_count() const { return count_errors(findings); }
};

/// An `aie.mlir`, read and lowered. Both functions throw BadRequest or CannotBuild.
class ArrayDesign {
 public:
  explicit ArrayDesign(DesignRequest request);

  [[nodiscard]] const std::vector<DesignParameter>& parameters() const { return parameters_; }
  void check_argument_count(std::size_t count) const;

  /// Compiles the cores and runs the sequence, on an array fresh from reset.
  [[nodiscard]] DesignResult run(const DesignRun& settings) const;

 private:
  struct Lowered;

  std::shared_ptr<const Lowered> lowered_;
  std::vector<DesignParameter> parameters_;
};

}  // namespace tilesim
