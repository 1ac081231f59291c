"""Loads and stores of machine code, and the bounds that they are held to."""

import numpy as np
import pytest
from core_support import TARGETS, emit, hardware_loop, run_code

WORDS = list(range(100, 228))


@pytest.mark.parametrize("target", TARGETS)
def test_each_addressing_mode_walks_an_array(tilesim, write, target):
    def walk(load, count, **registers):
        setup = "".join(f"mov {name}, #{value}\n" for name, value in registers.items())
        return f"mov p2, p0\n{setup}" + f"{load}\nwait 6\n{emit('r0')}" * count

    rows, cube = np.reshape(WORDS, (16, 8)), np.reshape(WORDS, (4, 4, 8))
    expected = [
        103,
        103,
        105,
        100,
        102,
        100,
        110,
        *rows[:3, :3].flat,
        *cube[:2, :2, :4:2].flat,
        164,
    ]
    body = (
        walk("lda r0, [p2, #12]", 2)
        + walk("lda r0, [p2, dj1]", 1, dj1=20)
        + walk("lda r0, [p2], #8", 2)
        + walk("lda r0, [p2], m2", 2, m2=40)
        + walk("lda.2d r0, [p2], d5", 9, dn5=2, dj5=4, m5=24, dc5=0)
        + walk("lda.3d r0, [p2], d3", 9, dn3=1, dj3=8, dn7=1, dj7=24, m3=88, dc3=0, dc7=0)
    )
    assert run_code(tilesim, write, target, body, WORDS, len(expected)).y == expected


@pytest.mark.parametrize("target", TARGETS)
def test_parts_of_words_are_extended_and_merged(tilesim, write, target):
    body = ""
    for kind in "s8", "u8", "s16", "u16":
        body += f"lda.{kind} r0, [p0, #2]\nwait 6\n{emit('r0')}"
    body += "st.s8 r0, [p1, #1]\nwait 6\nst.s16 r0, [p1, #2]"
    done = run_code(tilesim, write, target, body, [0x8899_AABB], 5)
    assert done.y == [0xFFFF_FF99, 0x99, 0xFFFF_8899, 0x8899, 0x8899_9900]


@pytest.mark.parametrize("target", TARGETS)
def test_a_part_word_store_undoes_what_came_between_its_read_and_write(tilesim, write, target):
    body = "mov r0, #1\nvbcst.32 x0, r0\nmov dj1, #5\nmov dj2, #6\nst.s8 r0, [p1, dj1]\n{}"
    for between, findings, expected in [
        ("st.s8 r0, [p1, #3]", [], [1 << 24, 1 << 8, 0]),
        ("st.s8 r0, [p1, dj2]", ["write-conflict"], [0, 1 << 16, 0]),
        ("vst wl0, [p1, #0]", ["write-conflict"], [1, 1 << 8, 1]),
    ]:
        done = run_code(tilesim, write, target, body.format(between), results=8, findings=findings)
        assert done.y[:3] == expected


@pytest.mark.parametrize("target", TARGETS)
def test_every_file_is_loaded_and_stored_whole(tilesim, write, target):
    moves = [("lda q1", "st q1", 4), ("vldb wh3", "vst wh3", 8), ("vldb.128 wl2", "vst.128 wl2", 4)]
    if target == "aie2":
        moves += [("vlda amhl8", "vst amhl8", 8)]
    else:
        moves += [(f"vlda {name}", f"vst {name}", 16) for name in ("x9", "bmhl4", "lfh1", "sfl")]
        moves += [("lda eh7", "st eh7", 1)]
    body, expected = "", []
    for index, (load, store, words) in enumerate(moves):
        body += f"{load}, [p0, dj0]\nwait 6\n{store}, [p1, #0]\npadda [p0], #64; paddb [p1], #64\n"
        expected += WORDS[16 * index :][:words] + [0] * (16 - words)
    assert run_code(tilesim, write, target, body, WORDS, len(expected)).y == expected


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "copy",
    [
        "mov r3, p1\nadd r4, r3, #4\nor r5, r4, r4\nmov p2, r5",
        "{grow} [sp], #64\nst p1, [sp, #-8]\nlda p2, [sp, #-8]\nwait 6\n{grow} [sp], #-64",
    ],
)
def test_a_copy_of_a_pointer_keeps_its_bounds(tilesim, write, target, copy):
    body = copy.format(grow="padda" if target == "aie2" else "paddxm")
    body += "\nmovxm dj0, #-16384\nst r0, [p2, #0]\nst r0, [p2, dj0]"
    done = run_code(tilesim, write, target, body, WORDS, 16, ["out-of-bounds"])
    assert "reaches outside those 64 bytes, into" in done.findings[0]["message"]


@pytest.mark.parametrize("target", TARGETS)
def test_a_loop_may_load_for_trips_that_never_come(tilesim, write, target):
    def run(trips, findings, after=""):
        body = "lda r0, [p0], #4\nwait 6\n"
        body += hardware_loop(trips, "wait 6\nadd r1, r1, r0", "lda r0, [p0], #4")
        body += f"wait 6\n{after}\nmov r0, #0\n{emit('r1')}"
        return run_code(tilesim, write, target, body, WORDS, findings=findings).y

    assert run(len(WORDS), []) == [sum(WORDS)]
    run(len(WORDS) + 1, ["out-of-bounds"])
    run(len(WORDS), ["out-of-bounds"], after="add r1, r1, r0")


def test_chess_finds_the_variables_that_hold_its_modes(tilesim, write):
    body = "movxm p2, #_ZN12me_primitive11control_satE\nmov r0, #1\nlda r0, [p2, #0]\nwait 6\n"
    assert run_code(tilesim, write, "aie2", f"{body}add r0, r0, #5\n{emit('r0')}").y == [5]
