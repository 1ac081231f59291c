#include "show.h"

// What is left of the float just below 1, once its high limb, 1, is taken away.
constexpr float x = 0x1.fffffep-1f;

extern "C" void trap() { show(opaque(x) - opaque(1.0f)); }

extern "C" void repair() {
  const aie::accum<accfloat, 32> whole(aie::broadcast<float, 32>(opaque(x)));
  const auto limb = aie::broadcast<bfloat16, 32>(opaque(1.0f));
  show(aie::msc(whole, limb, bfloat16(1)).to_vector<float>().get(0));
}
