// The trap reads its parameter before it has anything to work on.
aie.device(npu2) @trap {
  %shim = aie.tile(0, 0)
  %tile = aie.tile(0, 2)
  %rtp = aie.buffer(%tile) {sym_name = "rtp"} : memref<1xi32>
  aie.objectfifo @in(%shim, {%tile}, 1 : i32) : !aie.objectfifo<memref<1xi32>>
  aie.objectfifo @out(%tile, {%shim}, 1 : i32) : !aie.objectfifo<memref<1xi32>>
  aie.core(%tile) {
    %k = affine.load %rtp[0] : memref<1xi32>
    %x = aie.objectfifo.acquire @in(Consume, 1) : memref<1xi32>
    %y = aie.objectfifo.acquire @out(Produce, 1) : memref<1xi32>
    %value = affine.load %x[0] : memref<1xi32>
    %sum = arith.addi %value, %k : i32
    affine.store %sum, %y[0] : memref<1xi32>
    aie.objectfifo.release @out(Produce, 1)
    aie.end
  }
  aie.runtime_sequence(%x: memref<1xi32>, %y: memref<1xi32>) {
    %k = arith.constant 100 : i32
    aiex.npu.rtp_write(@rtp, 0, %k) : i32
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 1][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<1xi32>
    aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 1][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<1xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}

aie.device(npu2) @repair {
  %shim = aie.tile(0, 0)
  %tile = aie.tile(0, 2)
  %rtp = aie.buffer(%tile) {sym_name = "rtp"} : memref<1xi32>
  aie.objectfifo @in(%shim, {%tile}, 1 : i32) : !aie.objectfifo<memref<1xi32>>
  aie.objectfifo @out(%tile, {%shim}, 1 : i32) : !aie.objectfifo<memref<1xi32>>
  aie.core(%tile) {
    %x = aie.objectfifo.acquire @in(Consume, 1) : memref<1xi32>
    %k = affine.load %rtp[0] : memref<1xi32>
    %y = aie.objectfifo.acquire @out(Produce, 1) : memref<1xi32>
    %value = affine.load %x[0] : memref<1xi32>
    %sum = arith.addi %value, %k : i32
    affine.store %sum, %y[0] : memref<1xi32>
    aie.objectfifo.release @out(Produce, 1)
    aie.end
  }
  aie.runtime_sequence(%x: memref<1xi32>, %y: memref<1xi32>) {
    %k = arith.constant 100 : i32
    aiex.npu.rtp_write(@rtp, 0, %k) : i32
    aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 1][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<1xi32>
    aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 1][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<1xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}
