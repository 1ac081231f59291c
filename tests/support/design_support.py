"""Pieces of small designs, which take X to `y`."""

import numpy as np

X = np.arange(1, 65, dtype=np.int32) * 7 - 200
T = "memref<64xi32>"
TILES = "%shim = aie.tile(0, 0) %mem = aie.tile(0, 1) %core = aie.tile(0, 2)"
SHIM = """
  aie.shim_dma_allocation @in(%shim, MM2S, 0)
  aie.shim_dma_allocation @out(%shim, S2MM, 0)"""


def copy(argument, name, index, count=64, offset=0, packet=""):
    return f"""aiex.npu.dma_memcpy_nd({argument}[0, 0, 0, {offset}][1, 1, 1, {count}][0, 0, 0, 1]
      {packet}) {{id = {index} : i64, metadata = @{name}}} : {T}\n"""


RECEIVE = copy("%y", "out", 1) + "aiex.npu.dma_wait {symbol = @out}"
THROUGH = copy("%x", "in", 0) + RECEIVE


def run_design(
    tilesim,
    write,
    device,
    sequence=THROUGH,
    kernel=None,
    scalar=0,
    status=0,
    attributes="",
    target="npu2",
    source="kernel.cc",
):
    """Runs the body of a device and of its sequence."""
    write(
        "aie.mlir",
        f"""aie.device(NPUDEVICE) {{ {device}
          aie.runtime_sequence(%x: {T}, %y: {T}, %n: i32) {{ {sequence} }} }} {attributes}""",
    )
    write("kernel.cc", kernel or "")
    np.save("x.npy", X)
    arguments = ["--arg", "in:x.npy", "--arg", "out:y.npy", "--arg", scalar]
    done = tilesim("run", "aie.mlir", source, "--target", target, *arguments)
    assert done.returncode == status, done.text
    done.y = np.load("y.npy") if status < 2 else None
    done.ids = [finding["id"] for finding in done.json["findings"]] if status < 2 else []
    return done


def fifo(name, producer, consumer, count=64, depth=1, attributes="", rest=""):
    return f"""aie.objectfifo @{name}({producer}, {{{consumer}}}, {depth} : i32) {attributes}
      : !aie.objectfifo<memref<{count}xi32>> {rest}\n"""


def linked(count=16, depth=2, into="", out_of=""):
    """The memory tile forwards @in to @out. Each may have attributes."""
    return f"""{TILES} {fifo("in", "%shim", "%mem", count, depth, into)}
      {fifo("out", "%mem", "%shim", count, depth, out_of)}
      aie.objectfifo.link [@in] -> [@out] ([] [])\n"""


def core(body, declarations="", attributes=""):
    """Its body has all of the input as %a and the output as %b."""
    return f"""{TILES} {fifo("in", "%shim", "%core")} {fifo("out", "%core", "%shim")} {declarations}
      aie.core(%core) {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c64 = arith.constant 64 : index
        %a = aie.objectfifo.acquire @in(Consume, 1) : {T}
        %b = aie.objectfifo.acquire @out(Produce, 1) : {T}
        {body}
        aie.objectfifo.release @out(Produce, 1)
        aie.end
      }} {attributes}"""


def task(name, channel, descriptor, attributes="", operands=""):
    return f"""{name} = aiex.dma_configure_task_for @{channel} {operands} {{
      aie.dma_bd{descriptor} aie.end }} {attributes}\n"""


def relay(receives, sends):
    """The memory tile takes a buffer on channel 0, and sends it."""
    return f"""{TILES} {SHIM}
      aie.flow(%mem, DMA : 0, %shim, DMA : 0)
      %buffer = aie.buffer(%mem) : {T}
      %empty = aie.lock(%mem) {{init = 1 : i32}}
      %full = aie.lock(%mem) {{init = 0 : i32}}
      %sent = aie.lock(%mem) {{init = 0 : i32}}
      aie.memtile_dma(%mem) {{
        aie.dma_start(S2MM, 0, ^receive, ^next)
      ^receive:
        aie.use_lock(%empty, AcquireGreaterEqual, 1)
        aie.dma_bd(%buffer : {T} {receives})
        aie.use_lock(%full, Release, 1)
        aie.next_bd ^end
      ^next:
        aie.dma_start(MM2S, 0, ^send, ^end)
      ^send:
        aie.use_lock(%full, AcquireGreaterEqual, 1)
        aie.dma_bd(%buffer : {T} {sends})
        aie.use_lock(%sent, Release, 1)
        aie.next_bd ^end
      ^end:
        aie.end
      }}"""
