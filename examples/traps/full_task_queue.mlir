// Both send one buffer eight times. The trap starts all eight tasks before it awaits any.
aie.device(npu2) {
  %shim = aie.tile(0, 0)
  %memory = aie.tile(0, 1)
  aie.objectfifo @in(%shim, {%memory}, 2 : i32) : !aie.objectfifo<memref<256xi32>>
  aie.objectfifo @out(%memory, {%shim}, 2 : i32) : !aie.objectfifo<memref<256xi32>>
  aie.objectfifo.link [@in] -> [@out] ([] [])

  aie.runtime_sequence @trap(%x: memref<4096xi32>, %y: memref<32768xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 32768][0, 0, 0, 1]) {id = 0 : i64, metadata = @out} : memref<32768xi32>
    scf.for %i = %c0 to %c8 step %c1 {
      aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 4096][0, 0, 0, 1]) {id = 1 : i64, metadata = @in} : memref<4096xi32>
    }
    aiex.npu.dma_wait {symbol = @out}
  }

  aie.runtime_sequence @repair(%x: memref<4096xi32>, %y: memref<32768xi32>) {
    aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 32768][0, 0, 0, 1]) {id = 0 : i64, metadata = @out} : memref<32768xi32>
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][8, 1, 1, 4096][0, 0, 0, 1]) {id = 1 : i64, metadata = @in} : memref<4096xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}
