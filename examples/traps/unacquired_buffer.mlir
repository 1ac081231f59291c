// The trap releases its object, and then reads it.
aie.device(npu2) @trap {
  %shim = aie.tile(0, 0)
  %tile = aie.tile(0, 2)
  %kept = aie.buffer(%tile) : memref<1xi32>
  aie.objectfifo @in(%shim, {%tile}, 1 : i32) : !aie.objectfifo<memref<16xi32>>
  aie.core(%tile) {
    %c0 = arith.constant 0 : index
    %object = aie.objectfifo.acquire @in(Consume, 1) : memref<16xi32>
    aie.objectfifo.release @in(Consume, 1)
    %first = memref.load %object[%c0] : memref<16xi32>
    memref.store %first, %kept[%c0] : memref<1xi32>
    aie.end
  }
  aie.runtime_sequence(%x: memref<16xi32>) {
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 16][0, 0, 0, 1]) {id = 0 : i64, metadata = @in, issue_token = true} : memref<16xi32>
    aiex.npu.dma_wait {symbol = @in}
  }
}

aie.device(npu2) @repair {
  %shim = aie.tile(0, 0)
  %tile = aie.tile(0, 2)
  %kept = aie.buffer(%tile) : memref<1xi32>
  aie.objectfifo @in(%shim, {%tile}, 1 : i32) : !aie.objectfifo<memref<16xi32>>
  aie.core(%tile) {
    %c0 = arith.constant 0 : index
    %object = aie.objectfifo.acquire @in(Consume, 1) : memref<16xi32>
    %first = memref.load %object[%c0] : memref<16xi32>
    aie.objectfifo.release @in(Consume, 1)
    memref.store %first, %kept[%c0] : memref<1xi32>
    aie.end
  }
  aie.runtime_sequence(%x: memref<16xi32>) {
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 16][0, 0, 0, 1]) {id = 0 : i64, metadata = @in, issue_token = true} : memref<16xi32>
    aiex.npu.dma_wait {symbol = @in}
  }
}
