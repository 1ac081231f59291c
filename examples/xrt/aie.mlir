// Turns a 16 x 16 matrix over its diagonal, on the way through a memory tile.
aie.device(npu2) {
  %shim = aie.tile(0, 0)
  %memory = aie.tile(0, 1)
  aie.objectfifo @in(%shim, {%memory}, 2 : i32) : !aie.objectfifo<memref<256xi32>>
  aie.objectfifo @out(%memory, {%shim}, 2 : i32) : !aie.objectfifo<memref<256xi32>>
  aie.objectfifo.link [@in] -> [@out] ([] [])

  aie.runtime_sequence(%x: memref<256xi32>, %y: memref<256xi32>) {
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 16, 16, 1][0, 1, 16, 1]) {id = 0 : i64, metadata = @in} : memref<256xi32>
    aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 256][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<256xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}
