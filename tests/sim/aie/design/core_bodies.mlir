// A seed for fuzzing, with one of each kind of thing that a core's body may hold.
#tile = affine_map<(d0)[s0] -> (d0 * 4 - s0 floordiv 2, 8)>
aie.device(npu2) {
  %core = aie.tile(0, 2)
  %buffer = aie.buffer(%core) : memref<8x8xi32>
  memref.global "private" constant @table : memref<4xi32> = dense<[1, 2, 3, 4]>
  func.func private @kernel(memref<i32>, index) -> i32
  aie.core(%core) {
    %one = index.constant 1
    %table = memref.get_global @table : memref<4xi32>
    %bytes = memref.alloca() : memref<256xi8>
    %flat = memref.view %bytes[%one][%one] : memref<256xi8> to memref<?xi32>
    %square = memref.expand_shape %flat [[0, 1]] output_shape [%one, 8] : memref<?xi32> into memref<?x8xi32>
    %turned = memref.transpose %buffer (i, j) -> (j, i) : memref<8x8xi32> to memref<8x8xi32, strided<[1, 8]>>
    %line = memref.collapse_shape %buffer [[0, 1]] : memref<8x8xi32> into memref<64xi32>
    affine.for %i = 0 to min #tile(%one)[%one] {
      %row = memref.subview %turned[%i, 0] [1, 4] [1, 2]
        : memref<8x8xi32, strided<[1, 8]>> to memref<4xi32, strided<[16], offset: ?>>
      affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%i) {
        memref.copy %table, %row : memref<4xi32> to memref<4xi32, strided<[16], offset: ?>>
      }
      %base, %offset, %size, %stride = memref.extract_strided_metadata %row
        : memref<4xi32, strided<[16], offset: ?>> -> memref<i32>, index, index, index
      %word = func.call @kernel(%base, %offset) : (memref<i32>, index) -> i32
    }
    scf.forall (%i) in (4) {
      %pad = ub.poison : i32
      %v = vector.transfer_read %line[%i], %pad {in_bounds = [true], permutation_map = affine_map<(d0) -> (d0)>}
        : memref<64xi32>, vector<16xi32>
      %w = arith.muli %v, %v : vector<16xi32>
      aie.put_cascade(%w : vector<16xi32>)
    }
    %flag = affine.load %square[0, symbol(%one) + 1] : memref<?x8xi32>
    cf.switch %flag : i32, [default: ^end, 1: ^again(%flag : i32)]
  ^again(%value: i32):
    %magnitude = math.absi %value : i32
    aie.put_stream(%value : i32, %magnitude : i32)
    cf.br ^end
  ^end:
    aie.end
  }
  aie.runtime_sequence(%x: memref<*xi32>) {
  }
}
