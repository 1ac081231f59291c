"""Reads event-time trace packets, from the format in docs/aie/design-trace.md."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

# The leading bits of each frame, then the widths of what it says happened and of its gap.
SINGLE = {"0": (3, 4), "100": (3, 10), "101": (3, 18)}
MULTIPLE = {"1100": (8, 4), "110100": (8, 10), "110101": (8, 18)}
REPEAT = {"1110": (0, 4), "110110": (0, 10)}
START, STOP, FILLER, SYNC = "11110000", "110111", "11111110", "11111111"
WIDTHS = SINGLE | MULTIPLE | REPEAT | {START: (0, 56), STOP: (8, 18), FILLER: (0, 0), SYNC: (0, 0)}


@dataclass
class Unit:
    """Cycles count from the first start, and leave out those between a stop and a start."""

    slots: list = field(default_factory=lambda: [[] for _ in range(8)])  # The cycles of each.
    timers: list = field(default_factory=list)  # At each start.
    stops: list = field(default_factory=list)

    def spans(self, slot):
        """The lengths of the stretches in which a slot's event is asserted."""
        cycles = np.array(self.slots[slot])
        parts = np.split(cycles, np.flatnonzero(np.diff(cycles) != 1) + 1)
        return [len(part) for part in parts if len(part)]


def frames(bits):
    at = 0
    while at < len(bits):
        (opcode,) = (opcode for opcode in WIDTHS if bits.startswith(opcode, at))
        middle = at + len(opcode) + WIDTHS[opcode][0]
        end = middle + WIDTHS[opcode][1]
        assert at % 32 == 0 if opcode == START else at // 32 == (end - 1) // 32
        yield opcode, int("0" + bits[at + len(opcode) : middle], 2), int("0" + bits[middle:end], 2)
        at = end


def decode_unit(bits):
    unit, now, last = Unit(), 0, None
    for opcode, which, number in frames(bits):
        if opcode == START:
            unit.timers.append(number)
        elif opcode == STOP:
            now += number
            unit.stops.append(now)
        elif opcode == SYNC:
            now += 0x3FFFF
        elif opcode != FILLER:
            if opcode not in REPEAT:
                last = (1 << which if opcode in SINGLE else which), number
            mask, gap = last
            end = now + (gap + 1) * (number if opcode in REPEAT else 1)
            for slot in range(8):
                if mask >> slot & 1:
                    unit.slots[slot] += range(now + gap, end, gap + 1)
            now = end
    return unit


def decode(buffer):
    """Each unit by the column, row, packet type and packet id in its headers."""
    streams = defaultdict(str)
    for header, *words in buffer.view(np.uint32).reshape(-1, 8).tolist():
        if header == 0:
            assert not any(words)
            continue
        assert header.bit_count() % 2 == 1
        source = header >> 21 & 127, header >> 16 & 31, header >> 12 & 7, header & 31
        streams[source] += "".join(f"{word:032b}" for word in words)
    return {source: decode_unit(bits) for source, bits in streams.items()}
