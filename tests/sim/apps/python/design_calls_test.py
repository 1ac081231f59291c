"""tilesim.Design. examples/designs/test_peak.py has state, reset and a contract."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import tilesim
from tilesim import InOut, Out, Source

DESIGNS = Path(__file__).parents[4] / "examples" / "designs"
MLIR, KERNELS = DESIGNS / "peak.mlir", DESIGNS / "peak.cc"
STALE = Source(KERNELS, defines={"STALE": True})
FRAMES = np.random.default_rng(0).integers(-999, 999, (3, 8, 64), dtype=np.int16)
PEAKS = FRAMES.max(axis=1)


def test_a_result_has_the_commands_words_cycles_and_report(write, request):
    result = tilesim.Design(MLIR, KERNELS)(FRAMES, Out((8, 8)), calls=3)
    assert np.array_equal(result["peaks"], PEAKS.reshape(3, 8, 8))
    assert (result.findings, len(result.cycles), result.output.flags.writeable) == ([], 3, True)
    np.save("x.npy", FRAMES)
    command = request.getfixturevalue("tilesim")
    done = command("run", MLIR, KERNELS, "--arg=in:x.npy", "--arg=out:y.npy", "--calls=3")
    assert result.report == done.json


def test_each_dispatch_reports_its_own_work(write):
    timed = KERNELS.read_text().replace("peaks) {", "peaks) { event0(); event1();")
    write("timed.cc", timed)
    design = tilesim.Design(MLIR, "timed.cc")
    reports = [design(FRAMES[:calls], Out(), calls=calls).report for calls in (1, 3, 1)]
    assert [len(report["cores"][0]["intervals"]) for report in reports] == [1, 3, 1]
    _, three, one = (report["cores"][0]["profile"]["cycles"] for report in reports)
    assert three == pytest.approx(3 * one, rel=0.05)
    for report in reports:
        assert sum(report["fifos"][0]["ends"][1]["occupancy"]) == sum(report["cycles"])


def test_arrays_in_any_order_are_read_and_never_changed():
    design, before = tilesim.Design(MLIR, KERNELS), np.zeros(64, np.int16)
    before.flags.writeable = False
    for frame in np.asfortranarray(FRAMES[0]), FRAMES[0].astype(">i2"), FRAMES[0, ::-1]:
        assert np.array_equal(design(frame, InOut(before)).output, PEAKS[0])
    assert not before.any()


def test_designs_keep_their_own_state_on_any_thread_and_a_pickle_keeps_none():
    designs = [tilesim.Design(MLIR, [STALE]) for _ in FRAMES]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda design, frame: design(frame, Out()), designs, FRAMES))
    low = np.full(512, -5000, np.int16)
    assert np.array_equal([design(low, Out()).output for design in designs], PEAKS)
    assert set(pickle.loads(pickle.dumps(designs[0]))(low, Out()).output) == {-5000}


def test_a_bad_request_leaves_the_array_as_it_was():
    design = tilesim.Design(MLIR, [STALE])
    design(FRAMES[0], Out())
    for arguments, message in [
        ((FRAMES[1],), "takes 2 arguments"),
        ((FRAMES[1].astype(np.int32), Out()), "holds int16"),
        ((FRAMES[1, :4], Out()), "needs 1024 bytes"),
    ]:
        with pytest.raises(tilesim.BadRequest, match=message):
            design(*arguments)
    assert np.array_equal(design(FRAMES[1], Out()).output, PEAKS[:2].max(axis=0))


def test_text_a_prefix_and_a_deadlock_that_needs_a_reset():
    text = MLIR.read_text().replace("@fold", "@a_fold").replace("constant 8", "constant 9")
    sources = [KERNELS, Source(KERNELS, prefix="a_", object="a.o")]
    design = tilesim.Design(text=text.replace("npu2", "NPUDEVICE"), sources=sources, target="npu1")
    assert (design.target, design(FRAMES[0], Out()).findings[0].id) == ("aie2", "deadlock")
    with pytest.raises(tilesim.BadRequest, match="reset"):
        design(FRAMES[0], Out())


def test_what_cannot_be_built_is_told_at_once():
    with pytest.raises(tilesim.CannotBuild, match="fold"):
        tilesim.Design(MLIR)
    with pytest.raises(tilesim.BadRequest, match="a design is one"):
        tilesim.Design(KERNELS)


def test_remarks():
    found = tilesim.Design(MLIR, KERNELS).remarks()
    assert [build["entry"] for build in found.builds] == ["core_0_2"]
    assert found == tilesim.remarks([MLIR, KERNELS])
    assert tilesim.remarks(MLIR).builds[0]["missing_kernels"] == ["fold", "hand_over"]


def test_each_dispatch_has_its_own_scratchpad_parameters(write):
    write(
        "window.mlir",
        """module {
          aiex.scratchpad_parameter @start : i32
          aie.device(npu2) {
            %shim = aie.tile(0, 0)
            aie.flow(%shim, DMA : 0, %shim, DMA : 0)
            aie.shim_dma_allocation @in(%shim, MM2S, 0)
            aie.shim_dma_allocation @out(%shim, S2MM, 0)
            aie.runtime_sequence(%x: memref<16xi32>, %y: memref<4xi32>) {
              aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 4][0, 0, 0, 1])
                {id = 0 : i64, offset_parameter = @start, metadata = @in} : memref<16xi32>
              aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 4][0, 0, 0, 1])
                {id = 1 : i64, metadata = @out} : memref<4xi32>
              aiex.npu.dma_wait {symbol = @out}
            }
          }
        }""",
    )
    design, x = tilesim.Design("window.mlir"), np.arange(16, dtype=np.int32)
    assert design(x, Out(), parameters={"start": 9}).output.tolist() == [9, 10, 11, 12]
    contract = tilesim.Contract(
        source=Path("window.mlir").absolute(),
        calls=2,
        parameters={"start": [3, 7]},
        arg=[{"name": "x", "role": "param"}, {"name": "y", "role": "out"}],
        reference=lambda x: np.stack([x[3:7], x[7:11]]),
    )
    assert contract.check()


def test_arguments_may_share_an_inout_buffer():
    design = tilesim.Design(MLIR, KERNELS)
    after = design(InOut(FRAMES[0]), tilesim.Same("frame", offset=7 * 128)).output
    assert np.array_equal(after, [*FRAMES[0, :7], PEAKS[0]])
    for frame, offset in (FRAMES[0], 0), (InOut(FRAMES[0]), 2), (InOut(FRAMES[0]), 7 * 128 + 4):
        with pytest.raises(tilesim.BadRequest, match="can only share an inout buffer"):
            design(frame, tilesim.Same(0, offset=offset))


def test_a_dispatch_with_a_timeline_has_a_page_that_pickles():
    design = tilesim.Design(MLIR, KERNELS)
    result = design(FRAMES[0], Out(), timeline=True)
    assert "aie.objectfifo @rows" in result.html()
    assert pickle.loads(pickle.dumps(result)).html() == result.html()
    with pytest.raises(tilesim.BadRequest, match="timeline=True"):
        design(FRAMES[0], Out()).html()
