// Adds three rows. A memory tile deals one to each core, and the running sum goes down the cascade.
//
//   tilesim run cascade_sum.mlir cascade_sum.cc --arg in:random --arg out:sum.npy
module {
  aie.device(npu1) {
    %shim = aie.tile(0, 0)
    %memory = aie.tile(0, 1)
    %top = aie.tile(0, 4)
    %middle = aie.tile(0, 3)
    %bottom = aie.tile(0, 2)

    aie.cascade_flow(%top, %middle)
    aie.cascade_flow(%middle, %bottom)

    aie.objectfifo @rows(%shim, {%memory}, 1 : i32) : !aie.objectfifo<memref<3x256xi32>>
    aie.objectfifo @row0(%memory, {%top}, 1 : i32) : !aie.objectfifo<memref<256xi32>>
    aie.objectfifo @row1(%memory, {%middle}, 1 : i32) : !aie.objectfifo<memref<256xi32>>
    aie.objectfifo @row2(%memory, {%bottom}, 1 : i32) : !aie.objectfifo<memref<256xi32>>
    aie.objectfifo.link [@rows] -> [@row0, @row1, @row2] ([] [0, 256, 512])
    aie.objectfifo @sum(%bottom, {%shim}, 1 : i32) : !aie.objectfifo<memref<256xi32>>

    func.func private @begin_sum(memref<256xi32>)
    func.func private @continue_sum(memref<256xi32>)
    func.func private @end_sum(memref<256xi32>, memref<256xi32>)

    aie.core(%top) {
      %part = aie.objectfifo.acquire @row0(Consume, 1) : memref<256xi32>
      func.call @begin_sum(%part) : (memref<256xi32>) -> ()
      aie.objectfifo.release @row0(Consume, 1)
      aie.end
    }

    aie.core(%middle) {
      %part = aie.objectfifo.acquire @row1(Consume, 1) : memref<256xi32>
      func.call @continue_sum(%part) : (memref<256xi32>) -> ()
      aie.objectfifo.release @row1(Consume, 1)
      aie.end
    }

    aie.core(%bottom) {
      %part = aie.objectfifo.acquire @row2(Consume, 1) : memref<256xi32>
      %sum = aie.objectfifo.acquire @sum(Produce, 1) : memref<256xi32>
      func.call @end_sum(%part, %sum) : (memref<256xi32>, memref<256xi32>) -> ()
      aie.objectfifo.release @sum(Produce, 1)
      aie.objectfifo.release @row2(Consume, 1)
      aie.end
    }

    aie.runtime_sequence(%rows: memref<3x256xi32>, %sum: memref<256xi32>) {
      aiex.npu.dma_memcpy_nd(%rows[0, 0, 0, 0][1, 1, 3, 256][0, 0, 256, 1]) {id = 0 : i64, metadata = @rows} : memref<3x256xi32>
      aiex.npu.dma_memcpy_nd(%sum[0, 0, 0, 0][1, 1, 1, 256][0, 0, 0, 1]) {id = 1 : i64, metadata = @sum} : memref<256xi32>
      aiex.npu.dma_wait {symbol = @sum}
    }
  }
}
