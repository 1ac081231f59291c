#include "sim/aie/design/run/host_buffers.hpp"

#include <fmt/format.h>

#include "sim/aie/design_traps.hpp"
#include "sim/base/buffer_roles.hpp"
#include "sim/base/scalars.hpp"
#include "sim/errors.hpp"

namespace tilesim::design {

std::vector<std::int64_t> scalar_values(std::span<const DesignParameter> parameters,
                                        std::span<const Argument> arguments) {
  std::vector<std::int64_t> values(arguments.size());
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Parameter& parameter = parameters[index].parameter;
    if (parameter.is_buffer) continue;
    const auto* scalar = std::get_if<Scalar>(&arguments[index]);
    const auto bits = scalar != nullptr ? scalar_bits(*scalar, *parameter.type) : std::nullopt;
    if (!bits)
      throw BadRequest(
          fmt::format("argument {} must be a number that fits {}", index, parameter.declaration));
    const unsigned spare =
        parameter.type == ElementType::boolean ? 63 : 64 - 8 * traits(*parameter.type).bytes;
    values[index] = static_cast<std::int64_t>(*bits << spare) >> spare;
  }
  return values;
}

std::vector<HostBuffer> host_buffers(std::span<const DesignParameter> parameters,
                                     std::span<const Argument> arguments) {
  std::vector<HostBuffer> buffers(arguments.size());
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const auto& [parameter, bytes] = parameters[index];
    if (!parameter.is_buffer) continue;
    const auto* buffer = std::get_if<Buffer>(&arguments[index]);
    if (buffer == nullptr || buffer->offset != 0 || buffer->bank) {
      throw BadRequest(
          fmt::format("argument {} ({}) must be an in, out or inout buffer, with no offset or bank",
                      index, parameter.declaration));
    }
    if (buffer->data.bytes.size() < bytes) {
      throw BadRequest(fmt::format("argument {} ({}) needs {} bytes, but has {}", index,
                                   parameter.declaration, bytes, buffer->data.bytes.size()));
    }
    buffers[index].bytes.resize(tile_bytes(*buffer, 1));
    load_tile(*buffer, 0, buffers[index].bytes);
  }
  return buffers;
}

void check_written(std::span<const DesignParameter> parameters, std::span<const Argument> arguments,
                   std::span<const HostBuffer> buffers, const SourceLocation& place,
                   report::FindingLog& log) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const auto* buffer = std::get_if<Buffer>(&arguments[index]);
    const std::vector<bool>& written = buffers[index].written;
    const auto missed = std::count(written.begin(), written.end(), false);
    if (buffer == nullptr || buffer->role != Role::out || missed == 0) continue;
    log.note(trap::unfilled_output, place,
             fmt::format(
                 "when the sequence ends, {} of the {} bytes of {} are unwritten, the first at {}",
                 4 * missed, buffers[index].bytes.size(), parameters[index].parameter.name,
                 4 * (std::find(written.begin(), written.end(), false) - written.begin())));
  }
}

std::map<std::size_t, Array> take_outputs(std::span<const Argument> arguments,
                                          std::span<HostBuffer> buffers) {
  std::map<std::size_t, Array> outputs;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const auto* buffer = std::get_if<Buffer>(&arguments[index]);
    if (buffer == nullptr || !is_output(buffer->role)) continue;
    outputs[index] = {buffer->data.type, std::move(buffers[index].bytes), buffer->data.shape};
  }
  return outputs;
}

}  // namespace tilesim::design
