// Two cores run two builds of two_builds.cc, each with its own macro, object and symbol prefix, as
// IRON builds each ExternalFunction. The README has the command.
module {
  aie.device(npu2) {
    %shim = aie.tile(0, 0)
    %first = aie.tile(0, 2)
    %second = aie.tile(0, 3)

    aie.objectfifo @x(%shim, {%first}, 2 : i32) : !aie.objectfifo<memref<256xi32>>
    aie.objectfifo @between(%first, {%second}, 2 : i32) : !aie.objectfifo<memref<256xi32>>
    aie.objectfifo @y(%second, {%shim}, 2 : i32) : !aie.objectfifo<memref<256xi32>>

    func.func private @a_step(memref<256xi32>, memref<256xi32>) attributes {link_with = "a.o"}
    func.func private @b_step(memref<256xi32>, memref<256xi32>) attributes {link_with = "b.o"}

    aie.core(%first) {
      cf.br ^forever
    ^forever:
      %in = aie.objectfifo.acquire @x(Consume, 1) : memref<256xi32>
      %out = aie.objectfifo.acquire @between(Produce, 1) : memref<256xi32>
      func.call @a_step(%in, %out) : (memref<256xi32>, memref<256xi32>) -> ()
      aie.objectfifo.release @x(Consume, 1)
      aie.objectfifo.release @between(Produce, 1)
      cf.br ^forever
    }

    aie.core(%second) {
      cf.br ^forever
    ^forever:
      %in = aie.objectfifo.acquire @between(Consume, 1) : memref<256xi32>
      %out = aie.objectfifo.acquire @y(Produce, 1) : memref<256xi32>
      func.call @b_step(%in, %out) : (memref<256xi32>, memref<256xi32>) -> ()
      aie.objectfifo.release @between(Consume, 1)
      aie.objectfifo.release @y(Produce, 1)
      cf.br ^forever
    }

    aie.runtime_sequence(%x: memref<1024xi32>, %y: memref<1024xi32>) {
      aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 1024][0, 0, 0, 1]) {id = 0 : i64, metadata = @x} : memref<1024xi32>
      aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 1024][0, 0, 0, 1]) {id = 1 : i64, metadata = @y} : memref<1024xi32>
      aiex.npu.dma_wait {symbol = @y}
    }
  }
}
