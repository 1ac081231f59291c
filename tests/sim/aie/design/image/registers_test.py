"""What real configurations and streams do to registers, beyond what a design from MLIR does."""

from pathlib import Path

import numpy as np
import pytest
from container_support import (
    S2MM,
    AddDesign,
    address,
    assemble,
    block,
    pdi,
    poll,
    stream,
    transfer,
    unhurried,
    wait,
)
from container_support import write as write_register

X = np.arange(16, dtype=np.int32) * 3 - 9
DESIGN = AddDesign(count=16)


@pytest.fixture
def run(tilesim, write):
    def run_operations(configuration, sequence):
        Path("main.pdi").write_bytes(pdi(configuration))
        Path("insts.bin").write_bytes(stream(sequence))
        np.save("x.npy", X)
        arguments = ["--arg=in:x.npy", "--arg=out:y.npy:16,type=int32"]
        done = tilesim("run", "main.pdi", "insts.bin", *arguments)
        return [finding["id"] for finding in done.json["findings"]]

    return run_operations


def request(lock, value, acquires):
    """As aie-rt's XAie_LockAcquire and XAie_LockRelease."""
    offset = 0x40000 + 0x400 * lock + 0x200 * acquires + 4 * (value & 0x7F)
    return poll(address(0, 2, offset), 1, 1)


def test_the_stream_fills_a_buffer_between_requests_of_its_locks(run):
    # No channel feeds the core here.
    queue = write_register(address(0, 2, 0x1DE04), 0)
    configuration = [each for each in DESIGN.configuration() if each != queue]
    fill = [
        request(DESIGN.IN_FREE, -2, acquires=True),
        block(address(0, 2, DESIGN.INPUTS[0]), X.tobytes()),
        request(DESIGN.IN_FULL, 1, acquires=False),
    ]
    receive = [*transfer(1, S2MM, 1, 16), wait(0)]
    # The core gives back one buffer, and never a second.
    assert run(configuration, [*fill, request(DESIGN.IN_FREE, -1, True), *receive]) == []
    np.testing.assert_array_equal(np.load("y.npy"), X + 5)
    assert run(configuration, [*fill, request(DESIGN.IN_FREE, -2, True), *receive]) == ["deadlock"]


def test_interrupts_and_a_channel_s_old_enable_bit_change_nothing(run):
    places = [(0, 0x15004), (0, 0x35018), (0, 0x33000), (2, 0x32034), (2, 0x1DE00), (0, 0x1D210)]
    extra = [write_register(address(0, *place), 1) for place in places]
    assert run([*extra, *DESIGN.configuration()], DESIGN.sequence()) == []
    np.testing.assert_array_equal(np.load("y.npy"), X + 5)


def test_a_program_that_the_stream_loads_may_jump_through_its_data(run):
    # It goes on, at an address that only its data holds, to release its first output.
    start = assemble(unhurried("movxm p0, #0x70400\nlda p1, [p0, #0]\nj p1"), "aie2p")
    rest = assemble(unhurried(f"mova r1, #1\nrel #{48 + DESIGN.OUT_FULL}, r1\ndone"), "aie2p")
    _, _, *configuration, enable = DESIGN.configuration()
    loads = {0x20000: start, 0x20100: rest, 0x400: [0x100], DESIGN.OUTPUTS[0]: X.tobytes()}
    sequence = [block(address(0, 2, at), data) for at, data in loads.items()]
    assert run(configuration, [*sequence, enable, *transfer(1, S2MM, 1, 16), wait(0)]) == []
    np.testing.assert_array_equal(np.load("y.npy"), X)
