// AIE2P has two load FIFOs and one store FIFO, so the state of any further bfp16 stream is spilled
// and reloaded at every step. One stream for each operand hops between its rows with pop_seek.
//
// Arguments: in:random:2304 in:random:2304 out:c.npy:288
#include <aie_api/aie.hpp>

// A 2 x 2 block of 8 x 8 tiles of C, from two rows of A's tiles and two columns of B's.
using Mmul = aie::mmul<8, 8, 8, bfp16ebs8, bfp16ebs8>;
using Reader = aie::block_vector_input_buffer_stream<bfp16ebs8, 64>;
using Writer = aie::block_vector_output_buffer_stream<bfp16ebs8, 64>;
using Tile = aie::block_vector<bfp16ebs8, 64>;
constexpr int depth = 16;

struct Block {
  Mmul c00, c01, c10, c11;

  void mac(const Tile& a0, const Tile& a1, const Tile& b0, const Tile& b1) {
    c00.mac(a0, aie::op_transpose(b0));
    c01.mac(a0, aie::op_transpose(b1));
    c10.mac(a1, aie::op_transpose(b0));
    c11.mac(a1, aie::op_transpose(b1));
  }
};

extern "C" void before(const bfp16ebs8* restrict a, const bfp16ebs8* restrict b,
                       bfp16ebs8* restrict c) {
  Reader a0(a), a1(a), b0(b), b1(b);
  Writer top(c), bottom(c);
  a1.seek(depth);
  b1.seek(depth);
  bottom.seek(2);
  Block block;
  for (int k = 0; k < depth; ++k) block.mac(a0.pop(), a1.pop(), b0.pop(), b1.pop());
  top << block.c00.to_accum() << block.c01.to_accum();
  bottom << block.c10.to_accum() << block.c11.to_accum();
}

extern "C" void after(const bfp16ebs8* restrict a, const bfp16ebs8* restrict b,
                      bfp16ebs8* restrict c) {
  Reader rows(a), columns(b);
  Block block;
  for (int k = 0; k < depth; ++k) {
    const Tile a0 = rows.pop_seek(depth - 1), a1 = rows.pop_seek(-depth);
    const Tile b0 = columns.pop_seek(depth - 1), b1 = columns.pop_seek(-depth);
    block.mac(a0, a1, b0, b1);
  }
  Writer out(c);
  out << block.c00.to_accum() << block.c01.to_accum();
  out << block.c10.to_accum() << block.c11.to_accum();
}
