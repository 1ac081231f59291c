#include "models/ame/matrix_unit.hpp"

#include <algorithm>

namespace tilesim::models::ame {
namespace {

using tilesim::ame::Kind;

Pipe pipe_of(Kind kind) {
  if (kind == Kind::load || kind == Kind::store) return Pipe::memory;
  return kind == Kind::matmul ? Pipe::array : Pipe::lanes;
}

}  // namespace

MatrixUnit::MatrixUnit(const sc_core::sc_module_name& name, const Timing::Matrix& timing,
                       unsigned tile)
    : sc_module(name), timing_(timing), tile_(tile), slots_free_(timing.queue_depth) {
  issue_socket.register_b_transport(this, &MatrixUnit::accept);
}

void MatrixUnit::accept(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  MatrixInstruction& instruction = *payload.get_extension<MatrixInstruction>();
  const Work& work = *instruction.work;
  std::uint64_t& slot_free = slots_free_[next_slot_++ % slots_free_.size()];
  const std::uint64_t arrival = std::max(cycle_after(delay), slot_free);

  const Scoreboard::Hold hazard = scoreboard_.hazard(work);
  const std::uint64_t ready = std::max(arrival, hazard.until);
  const Pipe pipe = pipe_of(work.kind);
  const Span span = pipe == Pipe::memory  ? move_data(work, ready)
                    : pipe == Pipe::array ? multiply(work, arrival, hazard)
                                          : use_lanes(work, ready);
  scoreboard_.claim(work, pipe, span.read, span.finished);

  slot_free = instruction.finished = span.finished;
  delay = delay_until(arrival);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

MatrixUnit::Span MatrixUnit::move_data(const Work& work, std::uint64_t ready) {
  const std::uint64_t start = std::max(ready, path_free_);
  path_free_ = start + 1;
  // Segments that abut are one burst.
  const unsigned joined = work.stride == work.segment_bytes ? work.segments : 1;
  const std::uint64_t finished = transfer(data_socket, request_, start, work.address,
                                          work.segments / joined, work.segment_bytes * joined);
  if (timeline_ != nullptr) timeline_->transfers.add(start, finished);
  return {finished, finished};
}

// The array keeps a block of outputs in its cells, and streams the operands' depth past them.
MatrixUnit::Span MatrixUnit::multiply(const Work& work, std::uint64_t arrival,
                                      const Scoreboard::Hold& hazard) {
  const std::uint64_t depth_bits = work.macs / (tile_ * tile_) * work.element_bits;
  const std::uint64_t cycles = divide_up(tile_, timing_.array_rows) *
                               divide_up(tile_, timing_.array_columns) *
                               divide_up(depth_bits, timing_.cell_bits);
  const std::uint64_t offered = std::max(arrival, array_free_);
  const std::uint64_t start = std::max(offered, hazard.until);
  (hazard.by == Pipe::memory  ? stalls_.memory
   : hazard.by == Pipe::array ? stalls_.accumulator
                              : stalls_.lanes) += start - offered;
  stalls_.no_instruction += offered - array_free_;
  busy_cycles_ += cycles;
  multiplied_bits_ += static_cast<double>(work.macs * work.element_bits);
  array_free_ = start + cycles;
  if (timeline_ != nullptr) timeline_->array.add(start, array_free_);
  return {array_free_, array_free_ + timing_.array_latency};
}

MatrixUnit::Span MatrixUnit::use_lanes(const Work& work, std::uint64_t ready) {
  // Setting a datatype clears its register at a stroke.
  const std::uint64_t bits = work.kind == Kind::datatype ? 0 : work.elements * work.element_bits;
  const std::uint64_t passes = std::max<std::uint64_t>(divide_up(bits, timing_.lane_bits), 1);
  const std::uint64_t start = std::max(ready, lanes_free_);
  lanes_free_ = start + passes * (work.kind == Kind::math ? timing_.math_slowdown : 1);
  if (timeline_ != nullptr) timeline_->lanes.add(start, lanes_free_);
  return {lanes_free_, lanes_free_ + timing_.lane_latency};
}

void MatrixUnit::report(Statistics& statistics) const {
  statistics.array_busy_cycles = busy_cycles_;
  statistics.array_stalls = stalls_;
  statistics.array_stalls.no_instruction += statistics.cycles - array_free_;
  const double peak_bits = static_cast<double>(statistics.cycles) * timing_.array_rows *
                           timing_.array_columns * timing_.cell_bits;
  statistics.mac_utilisation = peak_bits == 0 ? 0 : multiplied_bits_ / peak_bits;
}

}  // namespace tilesim::models::ame
