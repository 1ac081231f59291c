"""Packs many vector instructions into one program, each with the bytes that it should give."""

import re
from pathlib import Path

import numpy as np

TARGETS = ("aie2", "aie2p")
# The registers of each width that one load or store moves, lowest first.
AIE2_PARTS = {
    "x": ["wl", "wh"],
    "bml": ["amll", "amlh"],
    "cm": ["amll", "amlh", "amhl", "amhh"],
}
AIE2P_PARTS = {
    "x": ["wl", "wh"],
    "cml": ["bmll", "bmlh"],
    "dm": ["bmll", "bmlh", "bmhl", "bmhh"],
}


def as_bytes(values) -> bytes:
    return values if isinstance(values, bytes) else np.ascontiguousarray(values).tobytes()


class Bench:
    """p4 walks the input and p5 the output, in steps of 64 bytes."""

    def __init__(self, target: str) -> None:
        self.target = target
        self.lines = [".globl f", "f:"]
        self.input = b""
        self.size = 0
        self.expected: list[tuple[str, int, bytes]] = []
        self.subject = ""
        self.do("mov p4, p0", "mov p5, p1")

    def do(self, *instructions: str) -> None:
        """Each has landed before the next one issues."""
        for instruction in instructions:
            self.lines += [instruction] + ["nop"] * (0 if instruction.startswith("mov") else 9)
            self.subject = instruction

    def place(self, values, pointer: str = "p0") -> None:
        """Points at a copy of the values in the input."""
        self.lines += [f"mov {pointer}, p4"]
        self._advance("p4", self._add_input(values))

    def load(self, register: str, values) -> None:
        self._move("vlda", register, "p4")
        self._advance("p4", self._add_input(values))
        self.lines += ["nop"] * 6

    def put(self, register: str, number: int) -> None:
        for half, name in enumerate(reversed(register.split(":"))):
            self.lines.append(f"movxm {name}, #{number >> 32 * half & 0xFFFFFFFF}")

    def expect(self, register: str, values) -> None:
        if register.startswith("r"):
            for half, name in enumerate(reversed(register.split(":"))):
                self.lines.append(f"st {name}, [p5, #{4 * half}]")
            values = int(values).to_bytes(4 + 4 * half, "little", signed=values < 0)
        else:
            self._move("vst", register, "p5")
        self.expect_stored(values)

    def expect_stored(self, values) -> None:
        """What was stored from p5 on."""
        data = as_bytes(values)
        self.expected.append((self.subject, self.size, data))
        size = -(-len(data) // 64) * 64
        self.size += size
        self._advance("p5", size)

    def run(self, tilesim, is_hot: bool = False) -> dict:
        """Checks every result, and returns the report. A hot run ends in the optimised tier."""
        calls = 2 if is_hot else 1
        if is_hot:
            self.lines += ["movxm r0, #300000", ".p2align 4", "idle:", "add r0, r0, #-1"]
            self.lines += ["jnz r0, #idle"]
        Path("k.s").write_text("\n".join(self.lines + ["nop"] * 8 + ["ret lr"] + ["nop"] * 5))
        Path("in.bin").write_bytes((self.input or bytes(64)) * calls)
        Path("zeros.bin").write_bytes(bytes(self.size or 64))
        buffers = ["--arg", "in:in.bin", "--arg", "inout:zeros.bin:out.bin", "--calls", calls]
        done = tilesim("run", "k.s", "--target", self.target, "--entry", "f", *buffers)
        assert done.returncode == 0, done.text
        out = Path("out.bin").read_bytes()
        wrong = [text for text, at, data in self.expected if out[at : at + len(data)] != data]
        assert wrong == []
        return done.json

    def findings(self, report: dict) -> set[tuple[str, str]]:
        """Each one's id, with the mnemonic that raised it."""
        return {
            (each["id"], self.lines[each["line"] - 1].split()[0]) for each in report["findings"]
        }

    def _add_input(self, values) -> int:
        data = as_bytes(values)
        data += bytes(-len(data) % 64)
        self.input += data
        return len(data)

    def _advance(self, pointer: str, size: int) -> None:
        self.lines += [f"movxm m7, #{size}", f"padda [{pointer}], m7"]

    def _move(self, mnemonic: str, register: str, pointer: str) -> None:
        kind, number = re.fullmatch(r"(\D+)(\d+)", register).groups()
        table = AIE2_PARTS if self.target == "aie2" else AIE2P_PARTS
        for index, part in enumerate(table.get(kind, [kind])):
            offset = index * (64 if part.startswith("bm") else 32)
            self.lines.append(f"{mnemonic} {part}{number}, [{pointer}, #{offset}]")
