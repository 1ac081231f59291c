#pragma once

#include "sim/aie/design/lower/core/code.hpp"
#include "sim/aie/design/lower/sequence.hpp"
#include "sim/aie/design/run/machine_programs.hpp"
#include "sim/design/run_design.hpp"

namespace tilesim::design {

/// One configuration of the array, with its cores.
struct DeviceCode {
  const Design& design;
  CoreSource source;
  std::map<TileId, CoreCode> code = {};  ///< Of those that are compiled.
};

/// Makes the commands of one dispatch after another, for one array.
class Sequencer {
 public:
  virtual ~Sequencer() = default;

  /// For the dispatches from now on. Throws BadRequest.
  virtual void choose_kernel(const std::string& name) = 0;
  /// The result lasts until the next call. `scalars` has a value for each argument.
  virtual const Sequence& lower(std::span<const std::int64_t> scalars,
                                const std::map<std::string, double>& parameters,
                                const std::optional<Source>& instructions) = 0;
  /// What comes before the first dispatch. It is known once that is lowered.
  [[nodiscard]] virtual std::span<const Command> setup() const = 0;
};

/// All that a run needs of a design, whether it came as MLIR or as a binary.
class LoweredDesign {
 public:
  virtual ~LoweredDesign() = default;

  /// Compiles the cores and gives the buffers their addresses, if that has not been done. Returns
  /// why aiecc could not link a core, if it could not.
  virtual std::optional<Finding> build() = 0;
  [[nodiscard]] virtual std::unique_ptr<Sequencer> make_sequencer() const = 0;

  std::string file;
  Signature sequence;  ///< With the parameters that a dispatch must bring.
  std::vector<DesignParameter> parameters;
  bool is_shipped = false;  ///< Then any core may be given code, and any buffer has any size.
  std::deque<DeviceCode> devices;  ///< The sequence's own is the first.
  MachinePrograms machine_programs;
};

}  // namespace tilesim::design
