// A memory tile transposes four 32 x 64 matrices with no core at all: it takes each in by rows,
// and sends it out by columns.
//
//   tilesim run transpose.mlir --arg in:random --arg out:transposed.npy
module {
  aie.device(npu1) {
    %shim = aie.tile(0, 0)
    %memory = aie.tile(0, 1)

    aie.objectfifo @rows(%shim, {%memory}, 2 : i32) : !aie.objectfifo<memref<32x64xi32>>
    aie.objectfifo @columns(%memory dimensionsToStream [<size = 64, stride = 1>, <size = 32, stride = 64>], {%shim}, 2 : i32) : !aie.objectfifo<memref<64x32xi32>>
    aie.objectfifo.link [@rows] -> [@columns] ([] [])

    aie.runtime_sequence(%a: memref<4x32x64xi32>, %t: memref<4x64x32xi32>) {
      %send = aiex.dma_configure_task_for @rows {
        aie.dma_bd(%a : memref<4x32x64xi32>)
        aie.end
      }
      %receive = aiex.dma_configure_task_for @columns {
        aie.dma_bd(%t : memref<4x64x32xi32>)
        aie.end
      } {issue_token = true}
      aiex.dma_start_task(%send)
      aiex.dma_start_task(%receive)
      aiex.dma_await_task(%receive)
    }
  }
}
