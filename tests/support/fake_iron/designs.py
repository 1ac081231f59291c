"""What the tests' scripts start with: designs that take 16 words to 16 others."""

import numpy as np
from aie.iron import CompilableDesign, ExternalFunction, tensor

T = "memref<16xi32>"
X = np.arange(16, dtype=np.int32)
ADD = 'extern "C" void step(int* x, int* y) { for (int i = 0; i < 16; ++i) y[i] = x[i] + STEP; }'


def transfer(buffer, fifo, number, offset=0):
    return f"""aiex.npu.dma_memcpy_nd({buffer}[0, 0, 0, {offset}][1, 1, 1, 16][0, 0, 0, 1])
      {{id = {number} : i64, metadata = @{fifo}}} : {T}\n"""


WAIT = "aiex.npu.dma_wait {symbol = @out}"
THROUGH = transfer("%x", "in", 0) + transfer("%y", "out", 1) + WAIT


def mlir(calls=(("step", "step.o"),), sequence=THROUGH, device="npu2", more="", declared=""):
    """Its core calls each function on each object."""
    declarations = "".join(
        f'func.func private @{name}({T}, {T}) attributes {{link_with = "{object}"}}\n'
        for name, object in calls
    )
    body = "".join(f"func.call @{name}(%a, %b) : ({T}, {T}) -> ()\n" for name, _ in calls)
    return f"""aie.device({device}) {{
      %shim = aie.tile(0, 0)
      %core = aie.tile(0, 2)
      aie.objectfifo @in(%shim, {{%core}}, 2 : i32) : !aie.objectfifo<{T}>
      aie.objectfifo @out(%core, {{%shim}}, 2 : i32) : !aie.objectfifo<{T}>
      {declarations} {declared}
      aie.core(%core) {{
        cf.br ^again
      ^again:
        %a = aie.objectfifo.acquire @in(Consume, 1) : {T}
        %b = aie.objectfifo.acquire @out(Produce, 1) : {T}
        {body}
        aie.objectfifo.release @in(Consume, 1)
        aie.objectfifo.release @out(Produce, 1)
        cf.br ^again
      }}
      aie.runtime_sequence(%x: {T}, %y: {T} {more}) {{ {sequence} }}
    }}"""


def adder(step=1, aiecc_flags=(), folder=None, **design):
    ExternalFunction("step", text=ADD, flags=[f"-DSTEP={step}"])
    return CompilableDesign(mlir(**design), aiecc_flags).compile(folder)


def stuck():
    """Its sequence waits for an output, and sends no input."""
    return adder(sequence=transfer("%y", "out", 1) + WAIT)


def run(kernel, **scalars):
    """What the design adds to each word."""
    y = tensor(np.zeros_like(X))
    kernel(tensor(X.copy()), y, **scalars)
    [added] = set(y.data - X)
    return int(added)
