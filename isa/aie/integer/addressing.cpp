#include <algorithm>
#include <span>

#include "isa/aie/functions.hpp"

namespace tilesim::aie::op {
namespace {

/// The size and count registers are as wide as a pointer.
bool wraps(unsigned last, unsigned count) {
  return (count & Pointer::address_mask) >= (last & Pointer::address_mask);
}

unsigned next_count(unsigned last, unsigned count) { return wraps(last, count) ? 0 : count + 1; }

unsigned granule_size(In value) { return std::clamp<unsigned>(value.size, 1, Register::capacity); }

}  // namespace

void step_2d(Context&, Register& result, int outer_step, unsigned last, unsigned count, int step) {
  result.set(0, wraps(last, count) ? outer_step : step);
}

void step_3d(Context&, Register& result, int outer_step, unsigned last1, unsigned count1, int step1,
             unsigned last2, unsigned count2, int step2) {
  const int wrapping_step = wraps(last2, count2) ? outer_step : step2;
  result.set(0, wraps(last1, count1) ? wrapping_step : step1);
}

void count_2d(Context&, Register& result, unsigned last, unsigned count) {
  result.set(0, next_count(last, count));
}

void count_3d(Context&, Register& result, unsigned last1, unsigned count1, unsigned last2,
              unsigned count2) {
  result.set(0, wraps(last1, count1) ? next_count(last2, count2) : count2);
}

void load_granule(Context& context, Register& result, Pointer from) {
  const unsigned size = granule_size(result);
  context.memory->read(from.rounded_down(size), std::span(result.bytes).first(size),
                       Memory::Purpose::covering);
}

void store_granule(Context& context, Register&, Pointer to, In value) {
  const unsigned size = granule_size(value);
  context.memory->write(to.rounded_down(size), std::span(value.bytes).first(size),
                        Memory::Purpose::covering);
}

void mean_to_read(Context& context, Register&, Pointer from, unsigned size) {
  context.memory->mean_to_read(from, size);
}

void mean_to_write(Context& context, Register&, Pointer to, unsigned size) {
  context.memory->mean_to_write(to, size);
}

}  // namespace tilesim::aie::op
