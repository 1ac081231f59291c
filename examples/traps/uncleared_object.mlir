// The core sums each of four objects of 16 words into an object of one.
aie.device(npu2) {
  %shim = aie.tile(0, 0)
  %tile = aie.tile(0, 2)
  aie.objectfifo @in(%shim, {%tile}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
  aie.objectfifo @out(%tile, {%shim}, 2 : i32) : !aie.objectfifo<memref<1xi32>>
  func.func private @accumulate(memref<16xi32>, memref<1xi32>)
  aie.core(%tile) {
    affine.for %i = 0 to 4 {
      %x = aie.objectfifo.acquire @in(Consume, 1) : memref<16xi32>
      %sum = aie.objectfifo.acquire @out(Produce, 1) : memref<1xi32>
      func.call @accumulate(%x, %sum) : (memref<16xi32>, memref<1xi32>) -> ()
      aie.objectfifo.release @in(Consume, 1)
      aie.objectfifo.release @out(Produce, 1)
    }
    aie.end
  }
  aie.runtime_sequence(%x: memref<64xi32>, %y: memref<4xi32>) {
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 64][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<64xi32>
    aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 4][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<4xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}
