// Every figure that times a design. docs/aie/design-timing.md names the sources in full.
#include "models/aie/timing.hpp"

namespace tilesim::models::aie {
namespace {

constexpr Timing npu1_timing{
    .clock_mhz = 1800,             // Measured by ignite-xdna.
    .dispatch_microseconds = 170,  // Likewise.
    .host = {.read_bytes_per_cycle = 16, .write_bytes_per_cycle = 16, .bytes_per_cycle = 32},
    .stream_words_per_cycle = 1,  // AM020, as are the switch's figures.
    .switch_hop = 4,
    .switch_exit = 3,
    .dma_fifo_words = 16 + 12,  // Fitted by xdna-emu, as are a task's and a descriptor's figures.
    .channel_start = 2,
    .descriptor_setup = 4,
    .descriptor_chaining = 2,
    .memory_latency = 5,
    .shim_first_task = {341, 1330},
    .shim_later_task = {179, 325},
    .lock = 1,            // Measured by xdna-emu.
    .cascade_depth = 4,   // AM020.
    .register_write = 4,  // Assumed.
};

// What is not set here is assumed to be as on npu1.
constexpr Timing npu2_timing = [] {
  Timing timing = npu1_timing;
  timing.dispatch_microseconds = 90;  // From mlir-aie's nightly runs.
  // Measured by strix-halo-maxx.
  timing.host = {.read_bytes_per_cycle = 32, .write_bytes_per_cycle = 30, .bytes_per_cycle = 38};
  timing.stream_words_per_cycle = 2;
  return timing;
}();

}  // namespace

const Timing& Device::timing() const {
  return architecture == npu1.architecture ? npu1_timing : npu2_timing;
}

}  // namespace tilesim::models::aie
