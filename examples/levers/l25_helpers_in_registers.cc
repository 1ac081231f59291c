// This helper parks each input in a ring inside itself, and points into that, so the whole object
// lives on the stack and every use goes through memory. Written out, the lookup stays in registers.
//
// Arguments: in:random:1024 out:y.npy:1024
#include "tanh_table.h"

constexpr unsigned count = 1024;

class Approximation {
 public:
  Vector compute(const Vector& x) {
    *write_ = x;
    write_ = after(write_);
    const Lines lines = gather_lines(x);
    const Vector delayed = *read_;
    read_ = after(read_);
    return aie::mac(lines.offsets, lines.slopes, delayed).to_vector<bfloat16>();
  }

 private:
  Vector* after(Vector* at) { return at + 1 == std::end(ring_) ? ring_ : at + 1; }

  Vector ring_[8];
  Vector *write_ = ring_, *read_ = ring_;
};

extern "C" void before(const bfloat16* restrict x, bfloat16* restrict y) {
  Approximation tanh;
  for (unsigned i = 0; i < count; i += lanes, x += lanes, y += lanes) {
    aie::store_v(y, tanh.compute(aie::load_v<lanes>(x)));
  }
}

extern "C" void after(const bfloat16* restrict x, bfloat16* restrict y) {
  for (unsigned i = 0; i < count; i += lanes, x += lanes, y += lanes) {
    aie::store_v(y, table_tanh(aie::load_v<lanes>(x)));
  }
}
