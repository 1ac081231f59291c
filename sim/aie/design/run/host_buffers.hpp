#pragma once

#include "models/aie/dispatch.hpp"
#include "sim/design/run_design.hpp"
#include "sim/report/finding_log.hpp"

namespace tilesim::design {

/// The arguments of a sequence on their way in and out, over one or more dispatches.
class HostArguments {
 public:
  /// Throws BadRequest unless they suit the parameters.
  HostArguments(std::span<const DesignParameter> parameters, std::vector<Argument> arguments,
                std::uint32_t calls);

  /// A value for each argument, which is 0 for a buffer.
  [[nodiscard]] const std::vector<std::int64_t>& scalars() const { return scalars_; }
  /// What that dispatch sees of each argument, which is nothing of a scalar.
  std::span<models::aie::HostBuffer> buffers_for(std::uint32_t call);
  /// Counts all of these as written. In an `out`, what the latest dispatch has left alone becomes
  /// 0, which is how a trace's parser finds its end.
  void clear_rest_of(const std::set<models::aie::HostRange>& traces);
  /// Raises `unwritten-output` where the latest dispatch has left part of an `out` alone.
  void check_written(const SourceLocation& place, report::FindingLog& log) const;
  std::map<std::size_t, Array> take_outputs();

 private:
  void prepare(std::size_t index, Buffer* buffer);
  void check_shared(std::size_t index, const SameBuffer& same) const;

  std::span<const DesignParameter> parameters_;
  std::vector<Argument> arguments_;
  std::uint32_t calls_;
  std::vector<std::int64_t> scalars_;
  std::vector<models::aie::HostBuffer> buffers_;
};

}  // namespace tilesim::design
