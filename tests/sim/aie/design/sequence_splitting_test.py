"""Transfers that one descriptor cannot hold. NumPy says which words they move."""

import numpy as np
import pytest
from design_support import SHIM, TILES


def gathered(sizes, strides):
    return np.tensordot(strides, np.indices(sizes), 1).ravel()


def as_copy(argument, channel, sizes, strides, memref, first_id):
    return f"""aiex.npu.dma_memcpy_nd({argument}[0, 0, 0, 0]{sizes}{strides})
      {{id = {first_id} : i64, metadata = @{channel}}} : {memref}\n"""


def as_task(argument, channel, sizes, strides, memref, _):
    repeats = int(np.prod(sizes[:-3])) - 1
    return f"""%t{channel} = aiex.dma_configure_task_for @{channel} {{
        aie.dma_bd({argument} : {memref} offset = 0 len = {np.prod(sizes[-3:])}
          sizes = {sizes} strides = {strides})
        aie.end
      }} {{repeat_count = {repeats} : i32, issue_token = {str(channel == "out").lower()}}}
      aiex.dma_start_task(%t{channel})\n"""


@pytest.fixture
def run(tilesim, write):
    """Streams %x, which counts from 0, straight back to %y."""

    def run(sequence, words, status=0):
        memref = f"memref<{words}xi32>"
        write(
            "aie.mlir",
            f"""aie.device(npu2) {{ {TILES} {SHIM} aie.flow(%shim, DMA : 0, %shim, DMA : 0)
              aie.runtime_sequence(%x: {memref}, %y: {memref}) {{
                {sequence(memref)} aiex.npu.dma_wait {{symbol = @out}} }} }}""",
        )
        np.save("x.npy", np.arange(words, dtype=np.int32))
        np.save("y.npy", np.full(words, -1, dtype=np.int32))
        done = tilesim("run", "aie.mlir", "--arg", "in:x.npy", "--arg", "inout:y.npy:z.npy")
        assert done.returncode == status, done.text
        return done

    return run


PATTERNS = {
    "a row that factors": ([1, 1, 3, 2048], [0, 0, 2100, 1]),
    "a row that pushes a dimension out": ([1, 2, 3, 2048], [0, 7, 2100, 1]),
    "a prime count of rows": ([1, 1, 2063, 2], [0, 0, 3, 1]),
    "long rows of a prime length": ([1, 1, 2, 1031], [0, 0, 1100, 1]),
    "over 64 passes": ([150, 2, 2, 2], [16, 7, 3, 1]),
    "a repeat of slices": ([2, 1, 1031, 2], [0, 0, 3, 1]),
}
TASK_PATTERNS = {
    "over 64 plain passes": ([130, 1, 1, 4], [5, 0, 0, 1]),
    "five dimensions": ([3, 4, 2, 2, 2], [100, 20, 9, 4, 1]),
}


@pytest.mark.parametrize(
    ("send", "name"),
    [(send, name) for send in (as_copy, as_task) for name in PATTERNS]
    + [(as_task, name) for name in TASK_PATTERNS],
)
def test_slices_move_the_same_words_in_the_same_order(run, send, name):
    sizes, strides = (PATTERNS | TASK_PATTERNS)[name]
    expected = gathered(sizes, strides)
    count = len(expected)

    def sequence(memref):
        receive = as_task("%y", "out", [count], [1], memref, 0)
        return receive + send("%x", "in", sizes, strides, memref, 1)

    run(sequence, max(count, expected.max() + 1))
    assert np.array_equal(np.load("z.npy")[:count], expected)


def test_the_slices_of_two_tasks_take_turns(run):
    """Were all seven of the sender's pushed first, they would wait for a receiver for ever."""
    sizes, strides = [7 * 64, 2, 2, 8], [40, 20, 9, 1]
    moved = gathered(sizes, strides)

    def sequence(memref):
        ends = [("%x", "in"), ("%y", "out")]
        return "".join(as_task(*end, sizes, strides, memref, 0) for end in ends)

    run(sequence, moved.max() + 1)
    assert np.array_equal(np.flatnonzero(np.load("z.npy") >= 0), moved)
    assert np.array_equal(np.load("z.npy")[moved], moved)


def test_a_split_copy_to_the_host_issues_a_token_for_each_slice(run):
    def sequence(memref):
        send = as_copy("%x", "in", [1, 1, 1, 2062], [0, 0, 0, 1], memref, 0)
        receive = as_copy("%y", "out", [1, 1, 1031, 2], [0, 0, 3, 1], memref, 1)
        return send + receive + "aiex.npu.dma_wait {symbol = @out}"

    assert "splits this into 2 transfers" in run(sequence, 4000).text
    assert np.array_equal(np.load("z.npy")[gathered([1031, 2], [3, 1])], np.arange(2062))


def test_more_slices_than_descriptors_are_refused(run):
    done = run(lambda memref: as_task("%x", "in", [17393, 2], [3, 1], memref, 0), 60000, status=3)
    assert "splits into more than the 16" in done.text
