// In MLIR's generic form. A memory tile transposes each 2 x 8 piece of x, and a core writes the
// running sum of each piece, which starts from 200 in the third and from 100 in the others.
!piece = memref<16xi32>
!whole = memref<64xi32>
!entry = memref<1xi32, strided<[1], offset: ?>>
#identity = affine_map<(d0) -> (d0)>
#plain = #aie<bd_dim_layout_array_array[[]]>
#kernel = loc("kernel.py":7:0)
"builtin.module"() ({
  "aie.device"() <{device = 9 : i32, sym_name = "main"}> ({
    %shim = "aie.tile"() <{col = 0 : i32, row = 0 : i32}> : () -> index
    %mem = "aie.tile"() <{col = 0 : i32, row = 1 : i32}> : () -> index
    %core = "aie.logical_tile"() <{col = 0 : i32, tile_type = 0 : i32}> : () -> index
    "aie.objectfifo"(%shim, %mem) <{sym_name = "in", elemNumber = 2 : i32, via_DMA = false,
        elemType = !aie.objectfifo<!piece>, dimensionsFromStreamPerConsumer = #plain,
        dimensionsToStream = #aie<bd_dim_layout_array[]>}> : (index, index) -> ()
    "aie.objectfifo"(%mem, %core) <{sym_name = "turned", elemNumber = 2 : i32, plio = false,
        elemType = !aie.objectfifo<!piece>, dimensionsFromStreamPerConsumer = #plain,
        dimensionsToStream = #aie<bd_dim_layout_array[<size = 8, stride = 1>, <size = 2, stride = 8>]>}>
        : (index, index) -> ()
    "aie.objectfifo.link"() <{fifoIns = [@in], fifoOuts = [@turned], src_offsets = [], dst_offsets = []}> : () -> ()
    "aie.objectfifo"(%core, %shim) <{sym_name = "out", elemNumber = 2 : i32,
        elemType = !aie.objectfifo<!piece>, dimensionsFromStreamPerConsumer = #plain,
        dimensionsToStream = #aie<bd_dim_layout_array[]>}> : (index, index) -> ()
    %starts = "aie.buffer"(%core) <{initial_value = dense<[100, 200]> : tensor<2xi32>}> : (index) -> memref<2xi32>

    "func.func"() <{sym_name = "add", function_type = (i32, i32) -> i32}> ({
    ^entry(%p: i32 loc("kernel.py":1:8), %q: i32 loc(callsite("add" at #kernel))):
      %r = "arith.addi"(%p, %q) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32 loc(#kernel)
      "func.return"(%r) : (i32) -> ()
    }) : () -> ()

    %0 = "aie.core"(%core) ({
      %c0 = "arith.constant"() <{value = 0 : index}> : () -> index
      %c1 = "index.constant"() <{value = 1 : index}> : () -> index
      %c4 = "arith.constant"() <{value = 4 : index}> : () -> index
      "scf.for"(%c0, %c4, %c1) ({
      ^body(%k: index):
        %a = "aie.objectfifo.acquire"() <{objFifo_name = @turned, port = 1 : i32}> : () -> !piece
        %b = "aie.objectfifo.acquire"() <{objFifo_name = @out, port = 0 : i32}> : () -> !piece
        %which = "scf.index_switch"(%k) <{cases = array<i64: 2>}> ({
          "scf.yield"(%c0) : (index) -> ()
        }, {
          "scf.yield"(%c1) : (index) -> ()
        }) : (index) -> index
        %view = "memref.subview"(%starts, %which) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>,
            static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 1>,
            static_strides = array<i64: 1>}> : (memref<2xi32>, index) -> !entry
        %start = "memref.load"(%view, %c0) : (!entry, index) -> i32
        %total = "affine.for"(%start) <{operandSegmentSizes = array<i32: 0, 0, 1>, step = 1 : index,
            lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> (16)>}> ({
        ^body(%i: index, %sum: i32):
          %v = "affine.load"(%a, %i) <{map = #identity}> : (!piece, index) -> i32
          %next = "func.call"(%v, %sum) <{callee = @add}> : (i32, i32) -> i32
          "affine.store"(%next, %b, %i) <{map = #identity}> : (i32, !piece, index) -> ()
          "affine.yield"(%next) : (i32) -> ()
        }) : (i32) -> i32
        "aie.objectfifo.release"() <{objFifo_name = @turned, port = 1 : i32, size = 1 : i32}> : () -> ()
        "aie.objectfifo.release"() <{objFifo_name = @out, port = 0 : i32, size = 1 : i32}> : () -> ()
        "scf.yield"() : () -> ()
      }) : (index, index, index) -> ()
      "aie.end"() : () -> ()
    }) : (index) -> index

    "aie.runtime_sequence"() <{sym_name = "sequence"}> ({
    ^entry(%x: !whole, %y: !whole):
      "aiex.npu.dma_memcpy_nd"(%x) <{id = 1 : i64, metadata = @in,
          operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0, 0, 0, 0>,
          static_sizes = array<i64: 1, 1, 1, 64>, static_strides = array<i64: 0, 0, 0, 1>}> : (!whole) -> ()
      %task = "aiex.dma_configure_task_for"() <{alloc = @out, issue_token = true}> ({
        "aie.dma_bd"(%y) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_len = 64 : i32}> : (!whole) -> ()
        "aie.end"() : () -> ()
      }) : () -> index
      "aiex.dma_start_task"(%task) : (index) -> ()
      "aiex.dma_await_task"(%task) : (index) -> ()
    }) : () -> ()
    "aie.end"() : () -> ()
  }) : () -> ()
}) : () -> ()
