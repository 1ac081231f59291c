// The peak of each of 64 channels over a frame of 8 rows. The running peaks live in a buffer on the
// tile, and its initial value is loaded once, when the array is configured: a second dispatch finds
// whatever the first one left. peak.cc has the trap and its repair.
//
//   tilesim check peak.toml peak_stale.toml
module {
  aie.device(npu2) {
    %shim = aie.tile(0, 0)
    %tile = aie.tile(0, 2)

    aie.objectfifo @rows(%shim, {%tile}, 2 : i32) : !aie.objectfifo<memref<64xi16>>
    aie.objectfifo @peaks(%tile, {%shim}, 2 : i32) : !aie.objectfifo<memref<64xi16>>
    %running = aie.buffer(%tile) {sym_name = "running"} : memref<64xi16> = dense<-32768>

    func.func private @fold(memref<64xi16>, memref<64xi16>)
    func.func private @hand_over(memref<64xi16>, memref<64xi16>)

    aie.core(%tile) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      cf.br ^frame
    ^frame:
      scf.for %i = %c0 to %c8 step %c1 {
        %row = aie.objectfifo.acquire @rows(Consume, 1) : memref<64xi16>
        func.call @fold(%row, %running) : (memref<64xi16>, memref<64xi16>) -> ()
        aie.objectfifo.release @rows(Consume, 1)
      }
      %out = aie.objectfifo.acquire @peaks(Produce, 1) : memref<64xi16>
      func.call @hand_over(%running, %out) : (memref<64xi16>, memref<64xi16>) -> ()
      aie.objectfifo.release @peaks(Produce, 1)
      cf.br ^frame
    }

    aie.runtime_sequence(%frame: memref<512xi16>, %peaks: memref<64xi16>) {
      aiex.npu.dma_memcpy_nd(%frame[0, 0, 0, 0][1, 1, 1, 512][0, 0, 0, 1]) {id = 0 : i64, metadata = @rows} : memref<512xi16>
      aiex.npu.dma_memcpy_nd(%peaks[0, 0, 0, 0][1, 1, 1, 64][0, 0, 0, 1]) {id = 1 : i64, metadata = @peaks} : memref<64xi16>
      aiex.npu.dma_wait {symbol = @peaks}
    }
  }
}
