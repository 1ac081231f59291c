"""Sequences that load other devices, reset parts of the array, and send control packets."""

import numpy as np
import pytest
from design_support import (
    RECEIVE,
    SHIM,
    THROUGH,
    TILES,
    T,
    X,
    copy,
    core,
    fifo,
    linked,
    run_design,
    task,
)


def each_word(body):
    """Stores %new to the output, given %old from the input."""
    return f"""scf.for %i = %c0 to %c64 step %c1 {{
      %old = memref.load %a[%i] : {T}
      {body}
      memref.store %new, %b[%i] : {T} }}"""


def stage(name, operation, operand, declarations=""):
    """A device whose core takes one object, and then ends."""
    body = each_word(f"""%k = arith.constant {operand} : i32
      %new = arith.{operation} %old, %k : i32""")
    return f"""aie.device(npu2) @{name} {{ {core(body, declarations)}
      aie.runtime_sequence @go(%x: {T}, %y: {T}) {{ {THROUGH} }} }}\n"""


def through(device, source, attributes=""):
    return f"aiex.configure @{device} {{ aiex.run @go({source}, %y) : ({T}, {T}) }} {attributes}\n"


@pytest.fixture
def run_module(tilesim, write):
    def run(devices, sequence, *flags, status=0):
        main = f"aie.device(npu2) {{ aie.runtime_sequence(%x: {T}, %y: {T}) {{ {sequence} }} }}"
        write("aie.mlir", f"module {{ {main} {devices} }}")
        np.save("x.npy", np.tile(X, 2) if flags else X)
        done = tilesim("run", "aie.mlir", "--arg", "in:x.npy", "--arg", "out:y.npy", *flags)
        assert done.returncode == status, done.text
        return done

    return run


STAGES = stage("add", "addi", 5) + stage("scale", "muli", 3) + "aie.device(npu2) @empty {}"


def test_devices_take_turns_on_one_core(run_module):
    sequence = through("add", "%x") + through("scale", "%y")
    done = run_module(STAGES, sequence, "--calls", 2)
    assert np.array_equal(np.load("y.npy").ravel(), np.tile((X + 5) * 3, 2))
    assert done.json["findings"] == []


def test_each_device_has_its_own_fifos_and_a_core_has_the_work_of_all(run_module):
    def core_of(done):
        return done.json["cores"][0]["profile"]["cycles"]

    both = run_module(STAGES, through("add", "%x") + through("scale", "%y"), "--calls", 2)
    fifos = [(each["device"], each["name"]) for each in both.json["fifos"]]
    assert fifos == [(device, name) for device in ("add", "scale") for name in ("in", "out")]
    counted = sum(sum(each["ends"][1]["occupancy"]) for each in both.json["fifos"])
    assert counted == sum(both.json["cycles"])  # The two ends called 'in' take turns.
    apart = sum(core_of(run_module(STAGES, through(one, "%x"))) for one in ("add", "scale"))
    assert core_of(both) == 2 * apart


def test_the_firmware_skips_a_load_of_the_image_that_it_loaded_last(run_module):
    done = run_module(STAGES, through("add", "%x") + through("add", "%y"), status=1)
    assert [finding["id"] for finding in done.json["findings"]] == ["deadlock"]
    assert "the firmware skips this load" in done.text


@pytest.mark.parametrize(
    "again",
    [
        "aiex.npu.load_pdi {device_ref = @empty}" + through("add", "%y"),
        through("add", "%y", "{expand_mode = 1 : i32}"),
    ],
)
def test_a_load_can_be_forced(run_module, again):
    run_module(STAGES, through("add", "%x") + again)
    assert np.array_equal(np.load("y.npy"), X + 10)


def test_a_load_keeps_what_memory_held(run_module):
    def device(name, direction, flow, sequence):
        return f"""aie.device(npu2) @{name} {{ {TILES} {SHIM} aie.flow({flow})
          %kept = aie.buffer(%mem) {{address = 64 : i32}} : {T}
          aie.runtime_sequence @go(%x: {T}, %y: {T}) {{
            %t = aiex.dma_configure_task(%mem, {direction}, 0) {{
              aie.dma_bd(%kept : {T}) aie.end }} {{issue_token = true}}
            aiex.dma_start_task(%t) {sequence} aiex.dma_await_task(%t) }} }}"""

    store = device("store", "S2MM", "%shim, DMA : 0, %mem, DMA : 0", copy("%x", "in", 0))
    fetch = device("fetch", "MM2S", "%mem, DMA : 0, %shim, DMA : 0", RECEIVE)
    run_module(store + fetch, through("store", "%x") + through("fetch", "%x"))
    assert np.array_equal(np.load("y.npy"), X)


def test_a_load_wipes_the_descriptors_of_a_configured_task(tilesim, write):
    sequence = task("%t", "in", f"(%x : {T})") + "aiex.configure @main {} aiex.dma_start_task(%t)"
    assert "array-fault" in run_design(tilesim, write, linked(), sequence + RECEIVE, status=1).ids


def test_a_sequence_that_is_run_is_verified_too(run_module):
    inner = f"""aie.device(npu2) @inner {{ aie.runtime_sequence @go(%x: {T}, %y: {T}) {{
      aiex.configure @inner {{
        affine.for %i = 0 to 2 {{ aiex.run @go(%x, %y) : ({T}, {T}) }} }} }} }}"""
    assert "must stand right inside" in run_module(inner, through("inner", "%x"), status=2).text


def test_a_device_of_another_kind_cannot_be_loaded(run_module):
    done = run_module("aie.device(npu1) @old {}", "aiex.configure @old {}", status=2)
    assert "another kind of device" in done.text


def receive(offset, count=32):
    return copy("%y", "out", 1, count, offset) + "aiex.npu.dma_wait {symbol = @out}\n"


def test_a_core_that_is_reset_starts_from_the_top(tilesim, write):
    """It fills its first object with how often it has started, and waits for input after that."""
    half = "memref<32xi32>"
    device = f"""{TILES} {fifo("in", "%shim", "%core", 32)} {fifo("out", "%core", "%shim", 32)}
      %starts = aie.buffer(%core) : memref<1xi32> = dense<0>
      aie.core(%core) {{
        %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index
        %c32 = arith.constant 32 : index  %one = arith.constant 1 : i32
        %before = memref.load %starts[%c0] : memref<1xi32>
        %now = arith.addi %before, %one : i32
        memref.store %now, %starts[%c0] : memref<1xi32>
        %b = aie.objectfifo.acquire @out(Produce, 1) : {half}
        scf.for %i = %c0 to %c32 step %c1 {{ memref.store %now, %b[%i] : {half} }}
        aie.objectfifo.release @out(Produce, 1)
        %a = aie.objectfifo.acquire @in(Consume, 1) : {half}
        aie.end
      }}"""
    done = run_design(tilesim, write, device, receive(0) + "aiex.core_reset(%core)" + receive(32))
    assert np.array_equal(done.y, np.repeat([1, 2], 32))


def gated(buffer, first):
    return f"""%t{first} = aiex.dma_configure_task(%core, MM2S, 0) {{
        aie.use_lock(%gate, AcquireGreaterEqual, 1)
        aie.dma_bd({buffer} : {T})
        aie.use_lock(%done, Release, 1)
        aie.end }}
      aiex.dma_start_task(%t{first})\n"""


SENDER = f"""{TILES} {SHIM} aie.flow(%core, DMA : 0, %shim, DMA : 0)
  %gate = aie.lock(%core, 0) {{init = 0 : i32}}  %done = aie.lock(%core, 1) {{init = 0 : i32}}
  %ones = aie.buffer(%core) {{address = 4096 : i32, sym_name = "ones"}} : {T} = dense<1>
  %twos = aie.buffer(%core) : {T} = dense<2>"""


@pytest.mark.parametrize(
    ("reset", "word"), [("", 1), ("aiex.dma_channel_reset(%core, MM2S, 0)", 2)]
)
def test_a_channel_that_is_reset_drops_its_tasks(tilesim, write, reset, word):
    sequence = gated("%ones", 0) + reset + gated("%twos", 1) + "aiex.set_lock(%gate, 1)" + RECEIVE
    assert np.array_equal(run_design(tilesim, write, SENDER, sequence).y, np.full(64, word))


def test_a_fifo_that_is_rearmed_sends_its_initial_object_again(tilesim, write):
    values = f"= [dense<{list(range(32))}> : memref<32xi32>]"
    device = TILES + fifo("out", "%mem", "%shim", 32, rest=values)
    sequence = receive(0) + "aiex.dma_channel_reset_for(@out)" + receive(32)
    assert np.array_equal(run_design(tilesim, write, device, sequence).y, np.tile(range(32), 2))


def rearm_binding(stated=""):
    return f"""aie.objectfifo_rearm_binding @again channels(%core : index) locks(%gate : index)
      {{channel_dirs = array<i32: 1>, channel_indices = array<i32: 0>, lock_inits = array<i32: 2>
      {stated}}}"""


def test_a_binding_states_what_a_channel_and_a_lock_are_rearmed_with(tilesim, write):
    spare = f"""aie.mem(%core) {{
        aie.end
      ^spare:
        aie.use_lock(%gate, AcquireGreaterEqual, 1)
        aie.dma_bd(%twos : {T} len = 32) {{bd_id = 5 : i32}}
        aie.use_lock(%done, Release, 1)
        aie.end }}"""
    binding = rearm_binding(", head_bd_ids = array<i32: 5>, repeat_counts = array<i32: 1>")
    sequence = "aiex.dma_channel_reset_for(@again)" + RECEIVE
    done = run_design(tilesim, write, SENDER + spare + binding, sequence)
    assert np.array_equal(done.y, np.full(64, 2))


def test_a_binding_with_no_descriptor_to_start_is_refused(tilesim, write):
    sequence = "aiex.dma_channel_reset_for(@again)"
    done = run_design(tilesim, write, SENDER + rearm_binding(), sequence, status=2)
    assert "starts no descriptor on MM2S 0 of tile (0, 2)" in done.text


@pytest.mark.parametrize(
    "overrun",
    [
        "aiex.npu.rtp_write(@before, 8, 9)",
        "aiex.npu.write32 {buffer = @before, address = 8 : ui32, value = 9 : ui32}",
        """%block = memref.get_global @nines : memref<2xi32>
           aiex.npu.blockwrite(%block) {buffer = @before, address = 7 : ui32} : memref<2xi32>""",
    ],
)
def test_a_write_past_a_buffer_lands_in_the_next(tilesim, write, overrun):
    device = f"""{SENDER} memref.global @nines : memref<2xi32> = dense<9>
      %before = aie.buffer(%core) {{address = 4064 : i32, sym_name = "before"}} : memref<8xi32>"""
    sequence = overrun + gated("%ones", 0) + "aiex.set_lock(%gate, 1)" + RECEIVE
    done = run_design(tilesim, write, device, sequence, status=1)
    assert done.ids == ["out-of-bounds"]
    assert "reaches word 8 of 'before', which has 8" in done.text
    assert np.array_equal(done.y, [9] + [1] * 63)


def test_a_poll_waits_for_a_lock(tilesim, write):
    """The buffer changes only once it has been sent."""
    sequence = f"""{copy("%y", "out", 1)} aiex.set_lock(%gate, 1) {gated("%ones", 0)}
      %at = arith.constant 0x21F010 : i32  %one = arith.constant 1 : i32
      aiex.npu.maskpoll(%at, %one, %one) : i32, i32, i32
      aiex.npu.rtp_write(@ones, 63, 9)
      aiex.npu.dma_wait {{symbol = @out}}"""
    done = run_design(tilesim, write, SENDER, sequence)
    assert np.array_equal(done.y, np.ones(64))


def test_a_control_packet_of_the_sequence_writes_its_words(tilesim, write):
    def packet(address, words):
        return f"""aiex.control_packet {{address = {address} : ui32, data = array<i32: {words}>,
          opcode = 0 : i32, stream_id = 0 : i32}}\n"""

    sequence = gated("%ones", 0) + packet(0x201004, "7, -8") + packet(0x21F000, "1") + RECEIVE
    assert np.array_equal(run_design(tilesim, write, SENDER, sequence).y, [1, 7, -8] + [1] * 61)


def test_a_packet_that_only_the_overlay_routes_reaches_a_control_port(tilesim, write):
    """The host's packet opens the gate. Its header has the lock's address, and odd parity."""
    header = "packet = <pkt_id = 27, pkt_type = 1>"
    write(
        "aie.mlir",
        f"""aie.device(npu2) {{ {SENDER} aie.runtime_sequence(%x: {T}, %y: {T}) {{
          {gated("%twos", 0)} {copy("%x", "in", 0, 2, 0, ", " + header)} {RECEIVE} }} }}""",
    )
    np.save("x.npy", np.array([0x1F000, 1] + [0] * 62, np.int32))
    done = tilesim("run", "aie.mlir", "--arg", "in:x.npy", "--arg", "out:y.npy")
    assert done.returncode == 0, done.text
    assert np.array_equal(np.load("y.npy"), np.full(64, 2))
    assert "--generate-ctrl-pkt-overlay" in done.text


def test_packets_choose_their_descriptors_on_a_channel_that_is_out_of_order(tilesim, write):
    packet = "packet = #aie.packet_info<pkt_type = 0, pkt_id = 1>"

    def slot(number, offset, then):
        return f"""^slot{number}:
          aie.dma_bd(%kept : {T} offset = {offset} len = 32) {{bd_id = {number} : i32, {packet}}}
          aie.use_lock(%full, Release, 1)
          aie.next_bd {then}"""

    def send(number, offset):
        return f"""%t{number} = aiex.dma_configure_task_for @in {{
            aie.dma_bd(%x : {T} offset = {offset} len = 32)
              {{out_of_order_id = {number} : i32, {packet}}}
            aie.end }}
          aiex.dma_start_task(%t{number})\n"""

    device = f"""{TILES} {SHIM} aie.flow(%mem, DMA : 0, %shim, DMA : 0)
      aie.packet_flow(1) {{ aie.packet_source<%shim, DMA : 0> aie.packet_dest<%mem, DMA : 0> }}
        {{keep_pkt_header = true}}
      %kept = aie.buffer(%mem) : {T}
      %full = aie.lock(%mem) {{init = 0 : i32}}  %sent = aie.lock(%mem) {{init = 0 : i32}}
      aie.memtile_dma(%mem) {{
        aie.dma_start(S2MM, 0, ^slot3, ^out, repeat_count = 1) {{out_of_order}}
        {slot(3, 0, "^slot5")} {slot(5, 32, "^end")}
      ^out:
        aie.dma_start(MM2S, 0, ^send, ^end)
      ^send:
        aie.use_lock(%full, AcquireGreaterEqual, 2)
        aie.dma_bd(%kept : {T})
        aie.use_lock(%sent, Release, 1)
        aie.next_bd ^end
      ^end:
        aie.end
      }}"""
    done = run_design(
        tilesim, write, device, send(5, 0) + send(3, 32) + RECEIVE.replace("id = 1", "id = 9")
    )
    assert np.array_equal(done.y, np.roll(X, 32))
