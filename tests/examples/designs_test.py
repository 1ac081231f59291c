"""The example designs, and what their timing and their faults must show."""

import json
from pathlib import Path

import numpy as np
import pytest

DESIGNS = Path(__file__).parents[2] / "examples" / "designs"


@pytest.fixture
def run(tilesim, write):
    """Runs an example, after the edits, on x. The result gains the output, `y`."""

    def run_design(name, x, *flags, edits=()):
        text = (DESIGNS / f"{name}.mlir").read_text()
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        write("aie.mlir", text)
        np.save("x.npy", x)
        kernels = DESIGNS.glob(f"{name}.cc")
        done = tilesim(
            "run", "aie.mlir", *kernels, "--arg", "in:x.npy", "--arg", "out:y.npy", *flags
        )
        done.y = np.load("y.npy") if done.returncode < 2 else None
        return done

    return run_design


def numbers(*shape):
    return np.random.default_rng(1).integers(-(2**28), 2**28, shape, dtype=np.int32)


# What the slower of a shim tile's channels moves.
BYTES_PER_CYCLE = {"npu1": 3.85, "npu2": 6.875}


@pytest.mark.parametrize("device", BYTES_PER_CYCLE)
def test_a_stream_bound_pipeline_runs_at_the_streams_rate(run, device):
    x = numbers(65536)
    done = run("ping_pong", x, edits=[("npu2", device)])
    assert (done.returncode, done.json["findings"]) == (0, []), done.text
    assert np.array_equal(done.y, 3 * x + 1)
    streaming = x.nbytes / BYTES_PER_CYCLE[device]
    assert streaming < done.json["cycles"][0] < 1.1 * streaming
    assert "of tile" in done.json["bottleneck"]
    assert {channel["bytes"] for channel in done.json["channels"]} == {x.nbytes}


def test_double_buffering_overlaps_transfer_with_compute(run):
    x = numbers(65536)
    double, single = run("ping_pong", x), run("ping_pong", x, edits=[("2 : i32", "1 : i32")])
    assert np.array_equal(single.y, 3 * x + 1)
    streaming = x.nbytes / BYTES_PER_CYCLE["npu2"]
    computing = double.json["cores"][0]["cycles"]["busy"]
    assert double.json["cycles"][0] < streaming + computing / 2
    assert single.json["cycles"][0] > streaming + computing / 2


def test_two_runs_give_the_same_words_cycles_and_timeline(run):
    x = numbers(3, 256)
    first, second = (run("cascade_sum", x, "--trace", f"{n}.json") for n in (1, 2))
    assert (first.returncode, first.json["findings"]) == (0, []), first.text
    assert np.array_equal(first.y, x.sum(0))
    assert np.array_equal(first.y, second.y)
    assert first.json == second.json
    assert Path("1.json").read_text() == Path("2.json").read_text()

    events = json.loads(Path("1.json").read_text())["traceEvents"]
    tracks = {event["args"]["name"]: event["tid"] for event in events if event["ph"] == "M"}
    for core in first.json["cores"]:
        assert sum(core["cycles"].values()) == first.json["cycles"][0]
        spans = [event for event in events if event["tid"] == tracks[core["name"]]]
        for state in ("busy", "lock", "cascade"):
            assert sum(s["dur"] for s in spans if s["name"] == state) == core["cycles"][state]
    assert first.json["cores"][2]["cycles"]["cascade"] > 0  # The top core is held back.


def test_a_memory_tile_transposes(run):
    x = numbers(4, 32, 64)
    done = run("transpose", x)
    assert done.returncode == 0, done.text
    assert np.array_equal(done.y, x.transpose(0, 2, 1).ravel())


def test_a_deadlock_says_who_waits_for_what(run):
    done = run("ping_pong", numbers(65536), edits=[("aie.objectfifo.release @y(Produce, 1)", "")])
    (finding,) = done.json["findings"]
    assert (done.returncode, finding["id"], finding["line"]) == (1, "deadlock", 43)
    cause, *waits = finding["message"].splitlines()
    assert "lock 'y_cons_lock_0' of tile (0, 3), which nothing else releases" in cause
    assert waits[0] == "  the sequence waits for a token from 'y' (S2MM 0 of tile (0, 0))"
    assert "has moved 0 of 65536 words" in waits[1]


def test_a_kernel_that_reads_a_released_object_is_found(run):
    call = "func.call @triple"
    edits = [
        ("      aie.objectfifo.release @x(Consume, 1)\n", ""),
        (call, "aie.objectfifo.release @x(Consume, 1)\n" + call),
    ]
    done = run("ping_pong", numbers(65536), edits=edits)
    (finding,) = done.json["findings"]
    assert (done.returncode, finding["id"]) == (1, "unacquired-buffer")
    assert finding["file"].endswith("ping_pong.cc")
    assert "'x_cons_buff_0'" in finding["message"]


@pytest.mark.parametrize(
    ("old", "new", "flags", "found"),
    [
        ("aiex.dma_await_task(%receive)", "", [], "unwritten-output"),
        ("%a : memref<4x32x64xi32>", "%a : memref<4x32x64xi32>, 8, 8192", [], "array-fault"),
        ("", "", ["--max-cycles", "5000"], "cycle-limit"),
    ],
)
def test_a_run_that_falls_short_says_so(run, old, new, flags, found):
    done = run("transpose", numbers(4, 32, 64), *flags, edits=[(old, new)])
    assert (done.returncode, [f["id"] for f in done.json["findings"]]) == (1, [found])


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("aie.tile(0, 1)", "aie.tile(0, 1", 2, "aie.mlir:27:3: expected ')'"),
        ("(%shim, {%memory}", "(%shin, {%memory}", 2, "aie.mlir:10:26: '%shin' is not a value"),
        ("npu1", "DEVICE", 2, "give --target"),
        ("%a: memref<4x", "%a: memref<5x", 2, "needs 40960 bytes, but has 32768"),
        ("aie.tile(0, 1)", "aie.tile(4, 1)", 3, "outside the device's 4 columns"),
        ("aiex.dma_start_task(%send)", "aiex.npu.teleport", 3, "23:7: 'aiex.npu.teleport'"),
        ("{%memory}, 2 : i32)", "{%memory}, 2 : i32) {plio = true}", 3, "attribute 'plio'"),
        ("memref<32x64xi32>>", "memref<2049x64xi32>>", 3, "do not fit in the 524288 bytes"),
        ("{%memory}, 2 :", "{%memory}, 25 :", 3, "descriptors 0 to 23, and all are in use"),
        ("size = 32,", "size = 1024,", 3, "reach element 65535 of a part that has 2048"),
    ],
)
def test_what_cannot_run_is_turned_down_by_name(run, old, new, status, message):
    done = run("transpose", numbers(4, 32, 64), edits=[(old, new)])
    assert (done.returncode, message in done.text) == (status, True), done.text
    assert not Path("y.npy").exists()


def test_a_kernel_alone_has_a_timeline_of_its_calls(tilesim, tmp_path):
    step = ["--arg", "in:zeros:512", "--arg", "inout:zeros:512:" + str(tmp_path / "y.npy")]
    kernel = [DESIGNS / "ping_pong.cc", "--target", "npu2", "--entry", "triple", *step]
    done = tilesim("run", *kernel, "--calls", 2, "--trace", tmp_path / "t.json")
    first, second = done.json["cycles"]
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"][1:]
    spans = [(event["name"], event["ts"], event["dur"]) for event in events]
    assert spans == [("triple", 0, first), ("triple", first, second)]
