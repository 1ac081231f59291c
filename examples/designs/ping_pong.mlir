// y = 3x + 1 on two cores. With two buffers at each end, the DMAs fill and drain one while the
// cores work on the other. The cores are neighbours, so @scaled needs no DMA at all.
//
//   tilesim run ping_pong.mlir ping_pong.cc --arg in:random --arg out:y.npy
module {
  aie.device(npu2) {
    %shim = aie.tile(0, 0)
    %first = aie.tile(0, 2)
    %second = aie.tile(0, 3)

    aie.objectfifo @x(%shim, {%first}, 2 : i32) : !aie.objectfifo<memref<512xi32>>
    aie.objectfifo @scaled(%first, {%second}, 2 : i32) : !aie.objectfifo<memref<512xi32>>
    aie.objectfifo @y(%second, {%shim}, 2 : i32) : !aie.objectfifo<memref<512xi32>>

    func.func private @triple(memref<512xi32>, memref<512xi32>)
    func.func private @increment(memref<512xi32>, memref<512xi32>)

    aie.core(%first) {
      cf.br ^forever
    ^forever:
      %in = aie.objectfifo.acquire @x(Consume, 1) : memref<512xi32>
      %out = aie.objectfifo.acquire @scaled(Produce, 1) : memref<512xi32>
      func.call @triple(%in, %out) : (memref<512xi32>, memref<512xi32>) -> ()
      aie.objectfifo.release @x(Consume, 1)
      aie.objectfifo.release @scaled(Produce, 1)
      cf.br ^forever
    }

    aie.core(%second) {
      cf.br ^forever
    ^forever:
      %in = aie.objectfifo.acquire @scaled(Consume, 1) : memref<512xi32>
      %out = aie.objectfifo.acquire @y(Produce, 1) : memref<512xi32>
      func.call @increment(%in, %out) : (memref<512xi32>, memref<512xi32>) -> ()
      aie.objectfifo.release @scaled(Consume, 1)
      aie.objectfifo.release @y(Produce, 1)
      cf.br ^forever
    }

    aie.runtime_sequence(%x: memref<65536xi32>, %y: memref<65536xi32>) {
      aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 65536][0, 0, 0, 1]) {id = 0 : i64, metadata = @x} : memref<65536xi32>
      aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 65536][0, 0, 0, 1]) {id = 1 : i64, metadata = @y} : memref<65536xi32>
      aiex.npu.dma_wait {symbol = @y}
    }
  }
}
