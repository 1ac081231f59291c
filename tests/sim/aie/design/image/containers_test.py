"""Each container says what was put in it. The builders share no code with the readers."""

import random
import struct
from pathlib import Path

import pytest
from container_support import (
    MM2S,
    S2MM,
    AddDesign,
    address,
    as_hex,
    assemble,
    block,
    full_elf,
    load_pdi,
    patch,
    pdi,
    poll,
    raw,
    stream,
    stream_elf,
    transfer,
    wait,
    words,
    write,
    xclbin,
)

TARGETS = ["aie2", "aie2p"]
SHIM_BD = address(1, 0, 0x1D040)
WRITES = [
    write(address(0, 2, 0x1F010), 3),
    write(address(3, 5, 0x32000), 1, 3),
    block(address(1, 1, 0x400), list(range(300))),
    poll(address(0, 2, 0x32004), 1 << 20, 1 << 20),
]
WRITTEN = [
    "write (0, 2) LOCK1_VALUE = 0x3",
    "write (3, 5) CORE_CONTROL = 0x1 under 0x3",
    "write (1, 1) DATAMEMORY+0x400: 1200 bytes",
    "poll until (0, 2) CORE_STATUS = 0x100000 under 0x100000",
]


@pytest.fixture
def listed(tilesim, tmp_path):
    def listing_of(data, *flags, status=0):
        (tmp_path / "file").write_bytes(data)
        done = tilesim("disassemble", tmp_path / "file", *flags)
        assert done.returncode == status, done.text
        return done.text if status == 2 else done.json

    return listing_of


def texts(part):
    return [each["text"] for each in part["transactions"]]


def stream_texts(listing):
    (only,) = listing["streams"]
    return texts(only)


@pytest.mark.parametrize("transformed", [False, True])
def test_a_pdi_holds_its_writes(listed, transformed):
    (only,) = listed(pdi(WRITES[:3] * 2, transformed))["pdis"]
    assert texts(only) == WRITTEN[:3] * 2
    assert only["transactions"][5]["words"] == list(range(300))


def test_the_other_commands_of_a_cdo(listed):
    lock = address(0, 2, 0x1F000)
    commands = [WRITES[3], raw(0x108, 0, lock, 2), raw(0x107, 0, lock, 6, 4), raw(0x108, 1, 0, 0)]
    assert texts(listed(pdi([*commands, raw(0x119, 7), raw(0x10C, 0, 0, 1, 0)]))["pdis"][0]) == [
        WRITTEN[3],
        "write (0, 2) LOCK0_VALUE = 0x2",
        "write (0, 2) LOCK0_VALUE = 0x4 under 0x6",
        "not modelled: an access to 0x100000000, which is outside the array",
        "not modelled: the CDO command 0x10c",
    ]


def test_each_kernel_of_an_xclbin_has_the_pdi_with_its_id(listed):
    listing = listed(xclbin({"first": pdi(WRITES[:1]), "second": pdi(WRITES[1:2])}, columns=4))
    assert (listing["columns"], listing["target"]) == (4, None)
    pdis = {each["name"]: texts(listing["pdis"][each["pdi"]]) for each in listing["kernels"]}
    assert pdis == {"first": WRITTEN[:1], "second": WRITTEN[1:2]}


@pytest.mark.parametrize("version", ["0.1", "1.0"])
def test_a_stream_holds_its_operations(listed, version):
    operations = [
        *WRITES,
        patch(SHIM_BD + 4, 2, 96),
        wait(1, MM2S, 1, columns=2),
        wait(0, S2MM, 5, row=1),
        raw(5),
        raw(6 | 1 << 8),
        raw(12 | 3 << 8, 4, SHIM_BD + 4),
        raw(140, 12, 0),
    ]
    listing = listed(stream(operations, "aie2p", version))
    assert listing["target"] == "aie2p"
    assert stream_texts(listing) == [
        *WRITTEN,
        "patch (1, 0) DMA_BD2_1 = buffer 2 + 96",
        "wait for MM2S 1 of tile (1, 0), MM2S 1 of tile (2, 0)",
        "wait for S2MM 5 of tile (0, 1)",
        "nop",
        "point of preemption",
        "update (1, 0) DMA_BD2_1 += scratchpad[3] * 4",
        "not modelled: the custom operation 140",
    ]


def test_the_distance_that_aiecc_adds_for_later_buffers_is_taken_off(listed):
    patches = [(4, 0x80000010), (5, 0x80000010), (6, 0x10)]
    listing = listed(stream([patch(SHIM_BD + 4, *each) for each in patches]))
    offsets = [each["offset"] for each in listing["streams"][0]["transactions"]]
    assert offsets == [0x80000010, 0x10, 0x10]


def test_a_merged_wait_is_for_the_tokens_that_are_due(listed):
    starts = [transfer(0, S2MM, 0, 4, column=column)[-1] for column in (0, 1, 2)]
    merged = [raw(132, 16, count | 4 << 8, 0) for count in (1, 2)]
    some, rest = stream_texts(listed(stream([*starts, wait(1), *merged])))[-2:]
    assert some.startswith("not modelled: a merged wait")
    assert rest == "wait for S2MM 0 of tile (0, 0), S2MM 0 of tile (2, 0)"


@pytest.mark.parametrize(
    ("operation", "what"),
    [
        (patch(SHIM_BD, 0), "a patch of register 0x1d040 of shim tile (1, 0)"),
        (wait(0, channel=2), "a wait for S2MM 2 of tile (0, 0), which no device has"),
        (wait(0, columns=255, rows=255), "a wait for S2MM 0 of tile (0, 6), which no device has"),
        (wait(0, rows=0), "a wait for no tile"),
        (load_pdi(0), "a load of a PDI that is not in the file"),
    ],
)
def test_what_is_not_modelled_is_named(listed, operation, what):
    assert stream_texts(listed(stream([operation]))) == ["not modelled: " + what]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").lower(),
        lambda text: b"\n# made by aiecc\r" + text.replace(b"\n", b" \r").rstrip(),
        lambda text: b", ".join(b"%#x" % int(word, 16) for word in text.split()) + b"// end",
    ],
)
def test_a_stream_in_hex_is_the_same_stream(listed, save):
    assert stream_texts(listed(save(as_hex(stream(WRITES))))) == WRITTEN


def test_the_stream_of_the_first_firmware(listed):
    prologue = words(0x11, 0x01000405, *[0] * 15)
    descriptor = words(0x06010123, 0, 16, 64, 0, 0, 0, 0, 0, 1 << 25)
    rest = words(0x02010000, 0x1D204, 0x80000003, 0x03010000, 0x00010100)
    assert stream_texts(listed(as_hex(prologue + descriptor + rest))) == [
        "write (1, 0) DMA_BD3: buffer_length=16 buffer_offset=64 valid_bd=1",
        "patch (1, 0) DMA_BD3_1 = buffer 2 + 64",
        "write (1, 0) DMA_S2MM_0_TASK_QUEUE = 0x80000003  // start DMA_BD3, with a token",
        "wait for S2MM 0 of tile (1, 0)",
    ]


def test_an_elf_is_patched_by_its_relocations(listed):
    two = block(SHIM_BD, [4, 8, *[0] * 6, 4, *[0] * 7])
    operations = [two, patch(SHIM_BD + 4, 1, 32), patch(SHIM_BD + 36, "control-packet", 16)]
    packets = words(0, 0, 0, 12, 0, 0)
    (only,) = listed(stream_elf(operations, "aie2", packets, [(12, 2, 100)]))["streams"]
    # XRT adds to what the descriptor or the packet holds already.
    assert texts(only) == [
        "write (1, 0) DMA_BD2: buffer_length=4 buffer_offset=8; DMA_BD3: buffer_length=4",
        "patch (1, 0) DMA_BD2_1 = buffer 1 + 40",
        "patch (1, 0) DMA_BD3_1 = attachment 0 + 16",
    ]
    assert only["attachments"] == [
        dict(bytes=24, patches=[dict(buffer=2, offset=112, position=12)])
    ]


def test_relocations_that_xrt_cannot_make_sense_of_are_named(listed):
    first = block(SHIM_BD, [0] * 8)
    operations = [first, patch(SHIM_BD + 4, "ifm"), first, *[patch(SHIM_BD + 4, 0)] * 2]
    lines = stream_texts(listed(stream_elf(operations)))
    assert lines[1] == "not modelled: a relocation of type 5 by 'ifm'"
    assert lines[4] == "not modelled: a descriptor with two relocations"


def test_a_full_elf_has_a_stream_for_each_sequence_and_each_pdi_once(listed):
    sequences = {
        "main:both": [load_pdi(1), load_pdi(0)],
        "add:sequence": [load_pdi(1), *transfer(2, MM2S, 1, 4, offset=8, column=1)[:2]],
    }
    listing = listed(full_elf(sequences, [pdi(WRITES[:1]), pdi(WRITES[1:2])], columns=2))
    assert (listing["target"], listing["columns"]) == ("aie2p", 2)
    assert [texts(each) for each in listing["pdis"]] == [WRITTEN[:1], WRITTEN[1:2]]
    streams = {
        each["name"]: texts(listing["streams"][each["stream"]]) for each in listing["kernels"]
    }
    assert streams["main:both"] == ["load PDI 1", "load PDI 0"]
    assert streams["add:sequence"][::2] == ["load PDI 1", "patch (1, 0) DMA_BD2_1 = buffer 1 + 8"]


@pytest.mark.parametrize("target", TARGETS)
def test_the_code_tells_the_target_and_cores_share_a_listing(listed, target):
    designs = [AddDesign(target), AddDesign(target, column=1), AddDesign(target, 9, column=2)]
    data = xclbin(pdi([each for design in designs for each in design.configuration()]), 3)
    listing = listed(data)
    assert listing["target"] == target
    assert [each["cores"] for each in listing["objects"]] == [[[0, 2], [1, 2]], [[2, 2]]]

    listing = listed(data, "--tile", "2,2")
    assert {tuple(each["tile"]) for each in listing["pdis"][0]["transactions"]} == {(2, 2)}
    code = bytes.fromhex("".join(bundle["bytes"] for bundle in listing["bundles"]))
    assert code.rstrip(b"\0") == designs[2].program().rstrip(b"\0")
    assert "add r3, r3, #9" in [bundle["text"] for bundle in listing["bundles"]]
    other = TARGETS[1 - TARGETS.index(target)]
    assert f"is for {target}, not {other}" in listed(data, "--target", other, status=2)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("stray", [b"\xff\xff", b"\x00\x44", b"\x01\x44"])
def test_stray_bytes_after_a_function_do_not_derail_the_next(listed, target, stray):
    first = assemble("mova r0, #1\n" * 7 + "nop\n", target) + stray
    second = assemble("movxm r1, #123456\n" * 10, target)
    # The second is written in two pieces, which cut a bundle.
    pieces = {0: first, 32: second[:32], 64: second[32:]}
    data = pdi([block(address(0, 2, 0x20000 + at), piece) for at, piece in pieces.items()])
    bundles = listed(data, "--target", target)["bundles"]
    expected = ["mova r0, #1"] * 7 + ["nop"] + ["movxm r1, #123456"] * 10
    assert [bundle["text"] for bundle in bundles] == expected
    assert [bundle["address"] for bundle in bundles[8:]] == list(range(32, 92, 6))


# From aie-rt's xaie2pgbl_params.h.
NAMES = {
    (0, 0x1D21C): "DMA_MM2S_1_TASK_QUEUE",
    (0, 0x1D228): "DMA_MM2S_STATUS_0",
    (0, 0x1F004): "DEMUX_CONFIG",
    (0, 0x3404C): "EVENT_BROADCAST15_A",
    (0, 0x340A4): "EVENT_BROADCAST_B_BLOCK_WEST_CLR",
    (0, 0x3F030): "STREAM_SWITCH_MASTER_CONFIG_NORTH0",
    (0, 0x3F20C): "STREAM_SWITCH_SLAVE_TILE_CTRL_SLOT3",
    (1, 0x940D4): "TRACE_CONTROL1",
    (1, 0xA05FC): "DMA_BD47_7",
    (1, 0xA0630): "DMA_MM2S_0_CTRL",
    (1, 0xB0134): "STREAM_SWITCH_SLAVE_CONFIG_NORTH_0",
    (1, 0xC03F0): "LOCK63_VALUE",
    (2, 0x140E0): "MEMORY_MODULE_TRACE_EVENT0",
    (2, 0x1DE0C): "DMA_S2MM_1_START_QUEUE",
    (2, 0x31588): "PERFORMANCE_COUNTER2_EVENT_VALUE",
    (2, 0x3F160): "STREAM_SWITCH_SLAVE_CONFIG_MEM_TRACE",
    (2, 0x3F164): "0x3f164",
}


def test_registers_have_the_names_of_the_driver(listed):
    (only,) = listed(stream([write(address(0, *place), 0) for place in NAMES]))["streams"]
    assert [each["register"] for each in only["transactions"]] == list(NAMES.values())


def changed(data, at, value):
    return data[:at] + words(value) + data[at + 4 :]


XCLBIN, STREAM = xclbin(pdi(WRITES)), stream(WRITES)
PARTITION = struct.unpack_from("<I", XCLBIN, 520)[0]
DAMAGED = {
    "it has 600 of its": XCLBIN[:600],
    "the table of sections runs past": changed(XCLBIN, 448, 1 << 30),
    "with no AIE partition": changed(XCLBIN, 496, 0),
    "the table of PDIs runs past": changed(XCLBIN, PARTITION + 120, 1 << 31),
    "has no kernel": changed(XCLBIN, 548, 0),
    "a CDO runs past": pdi(WRITES)[:-8],
    "does not match its checksum": changed(pdi(WRITES), 0x15C, 3),
    "has 100 bytes, and its header says": STREAM[:100],
    "has 4 operations, and its header says 5": changed(STREAM, 8, 5),
    "has a size of 0": changed(STREAM, 36, 0),
    "unknown opcode 99": changed(STREAM, 16, 99),
    "generation 2": changed(STREAM, 0, 0x06020100),
    "line 3 is no word": b"06040100\r\n00000104\r\n1000000000\r\n",
    "cut short or damaged": full_elf({"a:b": []}, [])[:-4],
    "holds no instruction stream": full_elf({}, []),
}


@pytest.mark.parametrize("message", DAMAGED)
def test_damage_is_named(listed, message):
    assert message in listed(DAMAGED[message], status=2)


def test_entries_that_share_their_bytes_cannot_multiply_the_work(listed):
    data = xclbin({"large": pdi(WRITES * 4), "small": pdi([])})
    records = struct.unpack_from("<I", data, 520)[0] + 184
    image = data[records + 96 + 16 : records + 96 + 24]
    assert "its parts overlap" in listed(
        data[: records + 16] + image + data[records + 24 :], status=2
    )


def test_no_change_of_a_word_crashes_a_reader(tilesim, tmp_path):
    AddDesign().save(tmp_path)
    chance, statuses = random.Random(1), set()
    for data in [path.read_bytes() for path in sorted(tmp_path.iterdir())] * 8:
        for at in chance.sample(range(8, len(data) - 4, 4), 4):
            data = changed(data, at, chance.choice([0, 1, 255, 1 << 31, -1, -4]))
        Path(tmp_path, "file").write_bytes(data)
        statuses.add(tilesim("disassemble", tmp_path / "file").returncode)
    assert {0, 2} <= statuses <= {0, 1, 2}
