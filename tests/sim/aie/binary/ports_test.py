"""Machine code as the kernels of a design, with locks, streams and the cascade."""

import numpy as np
import pytest
from core_support import MACROS, function
from design_support import SHIM, THROUGH, TILES, T, X, fifo


@pytest.fixture(params=["npu1", "npu2"])
def run(tilesim, write, request):
    def run_design(device, **kernels):
        declarations = "".join(
            f'func.func private @{name}({types}) attributes {{link_with = "k.o"}}\n'
            for name, (types, _) in kernels.items()
        )
        sequence = f"aie.runtime_sequence(%x: {T}, %y: {T}) {{ {THROUGH} }}"
        write("aie.mlir", f"aie.device({request.param}) {{ {declarations} {device} {sequence} }}")
        write("k.s", MACROS + "".join(function(body, name) for name, (_, body) in kernels.items()))
        np.save("x.npy", X)
        done = tilesim("run", "aie.mlir", "k.s", "--arg", "in:x.npy", "--arg", "out:y.npy")
        assert done.returncode == 0, done.text
        assert done.json["findings"] == []
        return np.load("y.npy")

    return run_design


def times(count, body):
    return f"""mov r5, #{count - 1}\nmovxm p5, #1f\n.p2align 4
      1: {body}\njnzd r5, r5, p5\nwait 5\n"""


def test_a_kernel_reads_and_writes_streams(run):
    device = f"""{TILES} {SHIM}
      aie.flow(%shim, DMA : 0, %core, Core : 0) aie.flow(%core, Core : 0, %shim, DMA : 0)
      aie.core(%core) {{ func.call @triple() : () -> () aie.end }}"""
    body = "mov r0, ss\nwait 5\nmov r1, #3\nmul r0, r0, r1\neqz r28, r5\nmov ms, r0, r28"
    assert np.array_equal(run(device, triple=("", times(64, body))), 3 * X)


def test_kernels_pass_vectors_down_the_cascade_while_it_is_enabled(run):
    device = f"""{TILES} %north = aie.tile(0, 3) aie.cascade_flow(%north, %core)
      {fifo("in", "%shim", "%north")} {fifo("out", "%core", "%shim")}
      aie.core(%north) {{
        %a = aie.objectfifo.acquire @in(Consume, 1) : {T}
        func.call @send(%a) : ({T}) -> () aie.end }}
      aie.core(%core) {{
        %b = aie.objectfifo.acquire @out(Produce, 1) : {T}
        func.call @take(%b) : ({T}) -> ()
        aie.objectfifo.release @out(Produce, 1) aie.end }}"""
    send = """vldb wh0, [p0], #32\nvldb wl0, [p0], #32\nmov crMCDEn, #0\nvmov mcd, x1
      mov crMCDEn, #1\nwait 3\nvmov mcd, x0"""
    take = "vmov x3, scd\nwait 6\nvst wl3, [p0], #32\nvst wh3, [p0], #32"
    y = run(device, send=(T, times(4, send)), take=(T, times(4, take)))
    assert np.array_equal(y, X.reshape(4, 2, 8)[:, ::-1].ravel())


def test_a_kernel_takes_and_gives_locks(run):
    def channel(direction, label, takes, gives, other):
        return f"""aie.dma_start({direction}, 0, ^{label}, ^{other})
          ^{label}: aie.use_lock({takes}, AcquireGreaterEqual, 1) aie.dma_bd(%buffer : {T})
          aie.use_lock({gives}, Release, 1) aie.next_bd ^end"""

    device = f"""{TILES} {SHIM} %buffer = aie.buffer(%core) : {T}
      aie.flow(%shim, DMA : 0, %core, DMA : 0) aie.flow(%core, DMA : 0, %shim, DMA : 0)
      %empty = aie.lock(%core, 0) {{init = 1 : i32}} %full = aie.lock(%core, 1)
      %ready = aie.lock(%core, 2) %sent = aie.lock(%core, 3)
      aie.mem(%core) {{ {channel("S2MM", "receive", "%empty", "%full", "next")}
        ^next: {channel("MM2S", "send", "%ready", "%sent", "end")}
        ^end: aie.end }}
      aie.core(%core) {{ func.call @negate(%buffer) : ({T}) -> () aie.end }}"""
    # The first acquire would wait for ever, but for its condition.
    body = "mov r1, #-1\nmov r26, #2\nacq.cond #51, r1, r26\nwait 3\nacq #49, r1\nwait 3\n"
    body += times(64, "lda r0, [p0, #0]\nwait 6\nmul r0, r0, r1\nnop\nst r0, [p0], #4")
    body += "mov r26, #1\nmov r2, #50\nrel.cond r2, r26, r26"
    assert np.array_equal(run(device, negate=(T, body)), -X)
