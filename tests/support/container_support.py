"""xclbins, PDIs, instruction streams and full ELFs, made from lists of register writes."""

import json
import os
import re
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ALL = 0xFFFFFFFF
S2MM, MM2S = 0, 1
GENERATION = {"aie2": 3, "aie2p": 4}


def words(*values):
    return struct.pack(f"<{len(values)}I", *(value & ALL for value in values))


def address(column, row, offset):
    return column << 25 | row << 20 | offset


# An operation is a tuple of its name and its operands.
def write(at, value, mask=ALL):
    return ("write", at, value, mask)


def block(at, data):
    """`data` is bytes, or a list of words."""
    data = data if isinstance(data, bytes) else words(*data)
    return ("block", at, data + bytes(-len(data) % 4))


def poll(at, value, mask=ALL):
    return ("poll", at, value, mask)


def wait(column, direction=S2MM, channel=0, row=0, columns=1, rows=1):
    return ("wait", column << 16 | row << 8 | direction, channel << 24 | columns << 16 | rows << 8)


def patch(at, buffer, offset=0):
    """In an ELF, `buffer` may also be the name of a symbol."""
    return ("patch", at, buffer, offset)


def load_pdi(index):
    return ("load_pdi", index)


def raw(*values):
    return ("raw", words(*values))


def cdo_command(operation):
    """Its opcode and its operands."""
    match operation:
        case ("write", at, value, mask):
            return (0x103, words(at, value)) if mask == ALL else (0x102, words(at, mask, value))
        case ("block", at, data):
            return 0x105, words(0, at) + data
        case ("poll", at, value, mask):
            return 0x101, words(at, mask, value, 0)
        case ("raw", data):
            return int.from_bytes(data[:4], "little"), data[4:]


def with_checksum(data):
    return data + words(~sum(struct.unpack(f"<{len(data) // 4}I", data)))


def pdi(operations, transformed=False):
    commands = [cdo_command(operation) for operation in operations]
    body = b"".join(
        words(opcode | len(data) // 4 << 16) + data
        if len(data) // 4 < 255
        else words(opcode | 255 << 16, len(data) // 4) + data
        for opcode, data in [*commands, (0x111, b"")]
    )
    header = with_checksum(words(4, 0x4F4443, 0x200, len(body) // 4))
    length, transform = len(header + body) // 4, bytes(12)
    if transformed:
        body = blocks = b""
        for opcode, data in commands:
            if opcode == 0x105:
                data, blocks = data[:8] + words(len(blocks), len(data) // 4 - 2), blocks + data[8:]
            body += words(opcode & 0xFF, 1) + data
        transform = words(1, len(body), 0x8966 | len(body) << 16 | len(body) >> 16)
        body += blocks
    table = words(0x40000, 1, 0x24, 1, 0x34).ljust(124, b"\0")
    image = words(0x34, 1).ljust(60, b"\0")
    partition = words(length, length, length, 0, 0, 0, 0, 0, 0x54).ljust(112, b"\0") + transform
    headers = b"".join(map(with_checksum, [table, image, partition]))
    return words(0xDD, 0x11223344, 0x55667788, 0x99AABBCC) + headers + header + body


def xclbin(kernels, columns=1, uuid=bytes(range(16))):
    """`kernels` has the PDI of each name. A lone PDI is that of MLIR_AIE."""
    kernels = {"MLIR_AIE": kernels} if isinstance(kernels, bytes) else kernels
    records, heap, layout = b"", b"", words(len(kernels), 0)
    start = 184 + 96 * len(kernels)
    # The PDIs lie in the other order than their kernels, so only the ids pair them.
    for number, image in reversed(list(enumerate(kernels.values(), 0x901))):
        group = start + len(heap)
        records += (bytes(16) + words(len(image), group + 104, 1, group)).ljust(96, b"\0")
        heap += (bytes(16) + words(1, group + 96)).ljust(96, b"\0") + words(number, 0) + image
    for number, name in enumerate(kernels, 0x901):
        layout += words(7, number << 16 | 1, ALL, ALL) + f"{name}:MLIRAIE".encode().ljust(64, b"\0")
    head = (bytes(32) + words(columns)).ljust(120, b"\0") + words(len(kernels), 184)
    sections = {8: layout, 32: head.ljust(184, b"\0") + records + heap}

    table, at = b"", 456 + 40 * len(sections)
    for kind, data in sections.items():
        table += words(kind).ljust(24, b"\0") + words(at, 0, len(data), 0)
        at += len(data)
    header = (b"xclbin2\0".ljust(304, b"\xff") + words(at)).ljust(416, b"\0") + uuid
    return header + bytes(16) + words(len(sections), 0) + table + b"".join(sections.values())


def stream_operation(operation, version):
    compact = version == "1.0"

    def access(opcode, at, *values):
        if compact:
            return words(opcode, at, *values)
        return words(opcode, 0, at, 0, *values, 20 + 4 * len(values))

    match operation:
        case ("write", at, value, mask):
            return access(0, at, value) if mask == ALL else access(3, at, value, mask)
        case ("poll", at, value, mask):
            return access(4, at, value, mask)
        case ("block", at, data):
            return (
                words(1, at, 12 + len(data)) if compact else words(1, 0, at, 16 + len(data))
            ) + data
        case ("wait", place, extent):
            return words(128, 16, place, extent)
        case ("patch", at, buffer, offset):
            buffer = buffer if isinstance(buffer, int) else 0
            if compact:
                return words(129, 24, at, buffer, offset, 0)
            return words(129, 48, 0, 0, 0, 0, at, 0, buffer, 0, offset, 0)
        case ("load_pdi", index):
            return words(8 | index + 1 << 16, 0, 0, 0)
        case ("raw", data):
            return data


def stream(operations, target="aie2p", version="0.1"):
    body = b"".join(stream_operation(operation, version) for operation in operations)
    major, minor = map(int, version.split("."))
    head = bytes([major, minor, GENERATION[target], 6, 4, 1, 0, 0])
    return head + words(len(operations), 16 + len(body)) + body


def as_hex(data):
    return "".join(f"{word:08X}\n" for (word,) in struct.iter_unpack("<I", data)).encode()


class Elf:
    """As aiebu lays one out."""

    def __init__(self):
        self.sections = [("", 0, b"", 0, 0)]
        self.strings, self.symbols, self.dynamic, self.relocations = (
            b"\0",
            bytes(16),
            bytes(16),
            b"",
        )

    def string(self, text):
        self.strings += text.encode() + b"\0"
        return len(self.strings) - len(text.encode()) - 1

    def section(self, name, data, kind=1, link=0, info=0):
        self.sections.append((name, kind, data, link, info))
        return len(self.sections) - 1

    def symbol(self, name, kind, section):
        self.symbols += words(self.string(name), 0, 0, 0x20 | kind | section << 16)
        return len(self.symbols) // 16 - 1

    def relocate(self, section, offset, kind, symbol, addend):
        self.relocations += words(offset, len(self.dynamic) // 16 << 8 | kind, addend)
        self.dynamic += words(self.string(symbol), 0, 0, 0x11 | section << 16)

    def add_stream(self, name, operations, target, first_buffer):
        section = self.section(name, stream(operations, target))
        at, data_at = 16, {}
        for operation in operations:
            match operation:
                case ("block", first, data):
                    data_at |= {first + each: at + 16 + each for each in range(0, len(data), 4)}
                case ("patch", register, buffer, offset):
                    symbol = str(first_buffer + buffer) if isinstance(buffer, int) else buffer
                    self.relocate(section, data_at[register - 4], 5, symbol, offset)
                case ("load_pdi", index):
                    self.relocate(section, at + 8, 8, f".pdi.{index + 1}", 0)
            at += len(stream_operation(operation, "0.1"))
        return section

    def note(self, name, data):
        self.section(name, words(4, len(data), 4) + b"XRT\0" + data, kind=7)

    def file(self, abi_version):
        strings = len(self.sections) + 3
        self.section(".symtab", self.symbols, 2, strings)
        self.section(
            ".rela.dyn", self.relocations, 4, self.section(".dynsym", self.dynamic, 11, strings)
        )
        names = [self.string(name) for name, *_ in self.sections] + [self.string(".strtab")]
        self.section(".strtab", self.strings, 3)
        body, table = bytes(12), b""
        for name, (_, kind, data, link, info) in zip(names, self.sections, strict=True):
            entry = {2: 16, 11: 16, 4: 12}.get(kind, 0)
            table += words(name, kind, 0, 0, 52 + len(body), len(data), link, info, 16, entry)
            body += data + bytes(-len(data) % 16)
        identity = b"\x7fELF" + bytes([1, 1, 1, 0x45, abi_version]) + bytes(7)
        sizes = struct.pack("<6H", 52, 32, 0, 40, len(self.sections), strings)
        return identity + words(2 | 1 << 16, 1, 0, 0, 52 + len(body), 0) + sizes + body + table


def stream_elf(operations, target="aie2p", packets=None, packet_patches=()):
    """For an xclbin. A patch by "control-packet" points into `packets`, each of whose own patches
    is the byte of its address, a buffer and an offset."""
    elf = Elf()
    if packets is not None:
        section = elf.section(".ctrldata", packets)
        for at, buffer, offset in packet_patches:
            elf.relocate(section, at - 8, 4, str(3 + buffer), offset)
    elf.add_stream(".ctrltext", operations, target, first_buffer=3)
    return elf.file(abi_version=2)


def full_elf(sequences, pdis, target="aie2p", columns=8):
    """`sequences` has the operations of each "device:sequence"."""
    elf = Elf()
    for number, (name, operations) in enumerate(sequences.items()):
        for index, image in enumerate(pdis, 1):
            elf.section(f".pdi.{index}", image)
        text = elf.add_stream(f".ctrltext.{number}", operations, target, first_buffer=0)
        device, sequence = name.split(":")
        symbol = elf.symbol(sequence, 1, elf.symbol(f"_Z{len(device)}{device}PcPc", 2, 0))
        elf.section(f".group.{number}", words(1, text), kind=17, info=symbol)
    elf.note(".note.xrt.configuration", words(columns))
    elf.note(".note.xrt.UID", bytes(range(16)))
    return elf.file(abi_version=0x10)


@cache
def assemble(assembly, target):
    """The bytes of a program that lies at address 0."""

    def listing_of(text):
        with tempfile.NamedTemporaryFile("w", suffix=".s") as file:
            file.write(text)
            file.flush()
            command = [os.environ["TILESIM"], "disassemble", file.name, "--target", target]
            return json.loads(subprocess.check_output([*command, "--json"]))

    labels = {each["name"]: each["address"] for each in listing_of(assembly)["symbols"]}
    linked = re.sub(r"#([a-z_]\w*)", lambda found: f"#{labels[found[1]]}", assembly)
    return bytes.fromhex("".join(each["bytes"] for each in listing_of(linked)["bundles"]))


def unhurried(text):
    """Each line has landed before the next issues, and a jump has its delay slots."""
    lines = map(str.strip, text.strip().splitlines())
    return "".join(
        f".p2align 4\n{x}\n" if x.endswith(":") else x + "\n" + "nop\n" * 7 for x in lines
    )


def transfer(descriptor, direction, buffer, count, offset=0, column=0, token=None):
    """Moves `count` words between a host buffer and channel 0 of a shim."""
    first = address(column, 0, 0x1D000 + 32 * descriptor)
    token = direction == S2MM if token is None else token
    return [
        block(first, [count, 0, 0, 0, 0, 0, 0, 1 << 25]),
        patch(first + 4, buffer, offset),
        write(address(column, 0, 0x1D204 + 16 * direction), token << 31 | descriptor),
    ]


@dataclass
class AddDesign:
    """Adds a constant to `count` int32 of buffer 0, into buffer 1, as often as it is dispatched.

    Core (column, 2) has two buffers of PIECE words each way. The fields from `sent` on break it.
    """

    target: str = "aie2p"
    constant: int = 5
    count: int = 64
    column: int = 0
    sent: int | None = None  # Fewer words than `count` starve the core.
    releases_output: bool = True
    routes_output: bool = True
    enables_core: bool = True
    waits: bool = True

    PIECE = 16
    INPUTS, OUTPUTS = (0x1000, 0x4000), (0x8000, 0xC000)
    IN_FREE, IN_FULL, OUT_FREE, OUT_FULL = range(4)

    def program(self):
        own_lock, own_memory = 48, 0x70000
        text = "start:\nmova r0, #-1\nmova r1, #1\n"
        for half, (source, result) in enumerate(zip(self.INPUTS, self.OUTPUTS, strict=True)):
            text += f"""acq #{own_lock + self.IN_FULL}, r0
                acq #{own_lock + self.OUT_FREE}, r0
                movxm p0, #{own_memory + source}
                movxm p1, #{own_memory + result}
                mova r2, #{self.PIECE}
                next_{half}:
                lda r3, [p0], #4
                add r3, r3, #{self.constant}
                st r3, [p1], #4
                add r2, r2, #-1
                jnz r2, #next_{half}
                rel #{own_lock + self.IN_FREE}, r1\n"""
            text += f"rel #{own_lock + self.OUT_FULL}, r1\n" * self.releases_output
        return assemble(unhurried(text + "j #start"), self.target)

    def configuration(self):
        def at(row, offset):
            return address(self.column, row, offset)

        def ring(first, buffers, acquired, released):
            locks = 1 << 18 | released << 13 | 1 << 12 | 0x7F << 5 | acquired
            for half, buffer in enumerate(buffers):
                last = first + 1 - half << 27 | 3 << 25 | locks
                fields = [buffer // 4 << 14 | self.PIECE, 0, 0, 0, 0, last]
                yield block(at(2, 0x1D000 + 32 * (first + half)), fields)

        def route(*hops):
            for row, master, slave in hops:
                switch = 0xB0000 if row == 1 else 0x3F000
                yield write(at(row, switch + 4 * master), 1 << 31 | slave)
                yield write(at(row, switch + 0x100 + 4 * slave), 1 << 31)

        return [
            write(at(2, 0x32000), 0, 1),
            block(at(2, 0x20000), self.program()),
            write(at(2, 0x32000), 2, 2),
            write(at(2, 0x32000), 0, 2),
            *(write(at(2, 0x1F000 + 16 * lock), 2) for lock in (self.IN_FREE, self.OUT_FREE)),
            *ring(0, self.INPUTS, self.IN_FREE, self.IN_FULL),
            *ring(2, self.OUTPUTS, self.OUT_FULL, self.OUT_FREE),
            write(at(2, 0x1DE04), 0),
            write(at(2, 0x1DE14), 2),
            *route((0, 12, 5), (1, 11, 7), (2, 1, 5)),
            *route(*[(2, 5, 1), (1, 7, 13), (0, 4, 14)][: 3 if self.routes_output else 1]),
            write(at(0, 0x1F000), 1 << 10, 3 << 10),
            write(at(0, 0x1F004), 1 << 4, 3 << 4),
            *[write(at(2, 0x32000), 1, 1)] * self.enables_core,
        ]

    def sequence(self):
        return [
            *transfer(0, MM2S, 0, self.sent or self.count, column=self.column),
            *transfer(1, S2MM, 1, self.count, column=self.column),
            *[wait(self.column)] * self.waits,
        ]

    def save(self, folder="."):
        """Writes final.xclbin, main.pdi, insts.bin, insts.txt, insts.elf and the full aie.elf,
        whose kernel is "main:sequence"."""
        image, sequence = pdi(self.configuration()), self.sequence()
        files = {
            "final.xclbin": xclbin(image, self.column + 1),
            "main.pdi": image,
            "insts.bin": stream(sequence, self.target),
            "insts.txt": as_hex(stream(sequence, self.target, "1.0")),
            "insts.elf": stream_elf(sequence, self.target),
            "aie.elf": full_elf(
                {"main:sequence": [load_pdi(0), *sequence]}, [image], self.target, self.column + 1
            ),
        }
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        return self
