"""An IRON script that knows nothing of tilesim: python -m tilesim.iron examples/iron/scale.py"""

from pathlib import Path

import aie.iron as iron
import numpy as np
from aie.iron import CompileTime, ExternalFunction, In, ObjectFifo, Out, Program, Runtime, Worker

TILE = 256


@iron.jit
def triple(x: In, y: Out, *, size: CompileTime[int]):
    whole = np.ndarray[(size,), np.dtype[np.int16]]
    tile = np.ndarray[(TILE,), np.dtype[np.int16]]
    scale = ExternalFunction(
        "scale",
        source_file=str(Path(__file__).with_name("scale.cc")),
        arg_types=[tile, tile],
        compile_flags=[f"-DTILE={TILE}", "-DFACTOR=3"],
    )
    inputs = ObjectFifo(tile, name="inputs")
    outputs = ObjectFifo(tile, name="outputs")

    def core(source, sink, kernel):
        kernel(source.acquire(1), sink.acquire(1))
        source.release(1)
        sink.release(1)

    def sequence(x, y, to_core, from_core):
        to_core.fill(x)
        from_core.drain(y, wait=True)

    worker = Worker(core, [inputs.cons(), outputs.prod(), scale])
    runtime = Runtime(sequence, [whole, whole, inputs.prod(), outputs.cons()])
    return Program(iron.get_current_device(), runtime, workers=[worker]).resolve_program()


if __name__ == "__main__":
    x = iron.arange(4096, dtype=np.int16, device="npu")
    y = iron.zeros_like(x)
    _, result = triple(x, y, size=4096)
    assert np.array_equal(y.numpy(), 3 * x.numpy())
    print(f"PASS in {result.npu_time / 1000:.0f} us")
