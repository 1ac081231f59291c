"""Scratchpad parameters, which the host gives for each dispatch."""

import numpy as np
import pytest
from design_support import RECEIVE, SHIM, THROUGH, TILES, T, X, copy, core

DECLARATIONS = """aiex.scratchpad_parameter @start : i32
  aiex.scratchpad_parameter @bias : i8
  aiex.scratchpad_parameter @gain : bf16
  aiex.scratchpad_parameter @count : i32\n"""
LOOPBACK = f"{TILES} {SHIM} aie.flow(%shim, DMA : 0, %shim, DMA : 0)"
SCALER = core(f"""
  %bias = aiex.read_scratchpad_parameter @bias : i8
  %gain = aiex.read_scratchpad_parameter @gain : bf16
  %b32 = arith.extsi %bias : i8 to i32
  %g32 = arith.fptosi %gain : bf16 to i32
  scf.for %i = %c0 to %c64 step %c1 {{
    %old = memref.load %a[%i] : {T}
    %scaled = arith.muli %old, %g32 : i32
    %new = arith.addi %scaled, %b32 : i32
    memref.store %new, %b[%i] : {T}
  }}""")
WINDOW = copy("%x", "in", 0, 32).replace("metadata", "offset_parameter = @start, metadata")


@pytest.fixture
def run(tilesim, write):
    def run(device, sequence, *values, calls=1, status=0):
        write(
            "aie.mlir",
            f"""module {{ {DECLARATIONS} aie.device(npu2) @empty {{}}
              aie.device(npu2) @work {{ {device}
                aie.runtime_sequence(%x: {T}, %y: {T}) {{ {sequence} }} }} }}""",
        )
        np.save("x.npy", np.tile(X, calls))
        flags = [word for value in values for word in ("--parameter", value)]
        arguments = ["--arg", "in:x.npy", "--arg", "out:y.npy", "--calls", calls]
        done = tilesim("run", "aie.mlir", *arguments, *flags)
        assert done.returncode == status, done.text
        done.y = np.load("y.npy").reshape(calls, -1) if status == 0 else None
        return done

    return run


def test_a_core_waits_for_its_parameters(run):
    done = run(SCALER, THROUGH, "bias=-3", "gain=4")
    assert np.array_equal(done.y[0], X * 4 - 3)
    assert done.json["findings"] == []


RELOAD = "aiex.npu.load_pdi {device_ref = @empty} aiex.npu.load_pdi {device_ref = @work}\n"


def test_each_dispatch_has_values_of_its_own(run):
    sequence = RELOAD + "aiex.sync_scratchpad_parameters_from_host\n" + THROUGH
    done = run(SCALER, sequence, "bias=1,1,2", "gain=-2", calls=3)
    assert np.array_equal(done.y, [1 - 2 * X, 1 - 2 * X, 2 - 2 * X])


def test_a_load_after_the_parameters_were_sent_leaves_the_core_waiting(run):
    assert "scratchpad parameters" in run(SCALER, RELOAD + THROUGH, status=1).text


def test_a_parameter_offsets_a_transfer(run):
    done = run(LOOPBACK, WINDOW + copy("%x", "in", 2, 32) + RECEIVE, "start=0,7", calls=2)
    assert np.array_equal(done.y, [np.r_[X[:32], X[:32]], np.r_[X[7:39], X[:32]]])


@pytest.mark.parametrize(("function", "word"), [("<mul>", 120), ("", 112), ("<decr>", 104)])
def test_the_firmware_adds_a_raw_word_and_clears_the_low_bits(run, function, word):
    """100 + 10 * 2, 100 + 10 + 2 and 100 + 10 - 3, each rounded down to a multiple of 4."""
    device = f"""{TILES} {SHIM} aie.flow(%mem, DMA : 0, %shim, DMA : 0)
      %words = aie.buffer(%mem) {{sym_name = "words"}} : {T} = dense<100>"""
    sequence = f"""aiex.npu.create_scratchpad {{size = 32 : ui32}}
      aiex.npu.update_from_scratchpad{function} {{state_table_idx = 6 : ui8, buffer = @words,
        address = 0 : ui32, func_arg = {3 if function == "<decr>" else 2} : ui32}}
      %t = aiex.dma_configure_task(%mem, MM2S, 0) {{ aie.dma_bd(%words : {T}) aie.end }}
      aiex.dma_start_task(%t) {RECEIVE}"""
    assert np.array_equal(run(device, sequence, "6=10").y[0], [word] + [100] * 63)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("gian=1", "declares start, bias, gain, count"),
        ("bias=300", "fits i8"),
        ("count=-1", "30 bits"),
    ],
)
def test_a_value_that_cannot_arrive_is_refused(run, value, message):
    assert message in run(SCALER, THROUGH, value, status=2).text


def test_a_parameter_has_one_use(run):
    device = core("%start = aiex.read_scratchpad_parameter @start : i32")
    assert "for cores or for offsets" in run(device, WINDOW, status=2).text
