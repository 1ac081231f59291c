"""When results land, and where control goes. Distances are those of Peano's itineraries."""

import pytest
from core_support import OTHER_SLOTS, RETURN, TARGETS, emit, hardware_loop, run_code

SEVENS = [7] * 32

# What makes a 7, what reads it and leaves it in r2, and how many bundles apart they must be.
R2 = "mov r2, r0"
LANE = {"aie2": "vextract.s32 r2, x0, r16", "aie2p": "vextract.32 r2, x0, r16, vaddsign1"}
DISTANCES = [
    ("add r0, r7, #0", R2, 1),
    ("mul r0, r7, r1", R2, 2),
    ("mov.d3 r0, r7", R2, 4),
    ("lda r0, [p0, #0]", R2, 7),
    ("lda.u8 r0, [p0, #0]", R2, 7),
    ("vldb wl0, [p0, #0]", "{lane}", 7),
    ("vbcst.32 x0, r7", "{lane}", 1),
    ("vbcst.32 x0, r7", "vst wl0, [p2, #0]\nlda r2, [p2, #0]", 2),
    ("vbcst.32 x1, r7", "vmov wl0, wl1\nnop\n{lane}", 1),
    ("vbcst.32 x1, r7", "vmov wl0, wh1\nnop\n{lane}", 2),
    ("st r7, [p2, #0]", "lda r2, [p2, #0]", 1),
    ("st.s8 r7, [p2, #0]", "lda r2, [p2, #0]", 7),
]
OWN_DISTANCES = {
    "aie2": [
        ("vups.s32.s16 bml0, wl7, s0", "vmov x0, bml0\n{lane}", 3),
        ("vlda.ups.s32.s16 bml0, s0, [p0, #0]", "vmov x0, bml0\n{lane}", 9),
        ("vlda amll0, [p0, #0]", "vadd cm1, cm0, cm2, r16\nwait 4\nvmov x0, bml1\n{lane}", 5),
        ("vadd cm0, cm4, cm2, r16", "vadd cm1, cm0, cm2, r16\nwait 4\nvmov x0, bml1\n{lane}", 2),
        ("vadd cm0, cm4, cm2, r16", "vmov x0, bml0\n{lane}", 5),
        ("vsrs.s16.s32 wl0, bml4, s0", "{lane}\nnop\nextend.u8 r2, r2", 4),
        ("vst.srs.s16.s32 bml4, s0, [p2, #0]", "lda.u8 r2, [p2, #0]", 3),
    ],
    "aie2p": [
        ("mul r0, r7, r1", "mac r0, r0, r16, r16\nnop\nmov r2, r0", 1),
        ("vups.2x bmll0, wl7, s0, upssign1", "vmov x0, bmll0\n{lane}", 3),
        ("vlda bmll0, [p0, #0]", "vadd dm1, dm0, dm2, r16\nwait 5\nvmov x0, bmll1\n{lane}", 4),
        ("vadd dm0, dm4, dm2, r16", "vadd dm1, dm0, dm2, r16\nwait 5\nvmov x0, bmll1\n{lane}", 2),
        ("vadd dm0, dm4, dm2, r16", "vmov x0, bmll0\n{lane}", 6),
        ("vsrs.2x wl0, bmll4, s0, srssign1", "{lane}\nnop\nextend.u8 r2, r2", 4),
    ],
}


@pytest.mark.parametrize("target", TARGETS)
def test_a_read_one_bundle_early_gets_the_old_value(tilesim, write, target):
    low = "bml" if target == "aie2" else "bmll"
    body = f"""mov r7, #7\nmov r1, #1\nmov p2, p1\npadda [p1], #64
      vbcst.32 x7, r7\nvmov {low}4, x7\n"""
    clear = f"""mov r0, #0\nvbcst.32 x0, r16\nvbcst.32 x1, r16\nvmov {low}0, x1
      st r16, [p2, #0]\nwait 7\n"""
    cases, expected = DISTANCES + OWN_DISTANCES[target], {}
    for maker, reader, distance in cases:
        for apart in range(max(distance - 1, 1), distance + 1):
            body += f"{clear}{maker}\nwait {apart - 1}\n{reader.format(lane=LANE[target])}\n"
            body += "wait 12\n" + emit("r2")
            expected[maker, reader, apart] = 7 if apart == distance else 0
    done = run_code(tilesim, write, target, body, SEVENS, 16 + len(expected))
    assert dict(zip(expected, done.y[16:], strict=True)) == expected


@pytest.mark.parametrize("target", TARGETS)
def test_a_bundle_reads_before_it_writes_and_a_part_word_store_reads_late(tilesim, write, target):
    body = "mov r0, #1\nmov r1, #2\nmov r0, r1; add r1, r0, #0\n" + emit("r0", "r1")
    body += "st.s8 r0, [p1, #0]\n" + "add r0, r0, #1\n" * 9
    assert run_code(tilesim, write, target, body, results=3).y == [2, 1, 2 + 5]


def test_a_mode_is_read_at_its_own_stage(tilesim, write):
    """AIE2's load with an upshift reads its sign at stage 7, and saturation a cycle later."""
    body = ""
    for apart in 5, 6:
        body += f"""mov crUPSSign, #0\nvlda.ups.s32.d16 bml0, s0, [p0, #0]\nwait {apart - 1}
          mov crUPSSign, #1\nwait 4\nvst amll0, [p1], #32\nmov r0, crUPSSign\n"""
    done = run_code(tilesim, write, "aie2", body + emit("r0"), [-1] * 8, 17)
    assert done.y[::8] == [0xFFFF_FFFF, 0xFFFF, 1]


@pytest.mark.parametrize("target", TARGETS)
def test_jumps_have_five_delay_slots_whether_or_not_they_are_taken(tilesim, write, target):
    body = "mov r1, #1\nmovxm p2, #3f\n"
    for label, jump in enumerate(["j #0f", "jz r2, #1f", "jnz r2, #2f", "j p2", "jnz r1, #4f"]):
        body += f"mov r0, #0\n{jump}\n" + "add r0, r0, #1\n" * 7 + f".p2align 4\n{label}:\n"
        body += emit("r0")
    assert run_code(tilesim, write, target, body, results=5).y == [5, 5, 7, 5, 5]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "jump", ["j #1f", "movxm r3, #1f\nxor r4, r3, r4\nmov p2, r4\njnzd r3, r3, p2"]
)
def test_a_load_lands_on_the_far_side_of_a_jump(tilesim, write, target, jump):
    body = f"{jump}\nlda r0, [p0, #0]\nwait 4\n.p2align 4\n1:\n{emit('r0', 'r0', 'r0')}"
    assert run_code(tilesim, write, target, body, SEVENS, 3).y == [0, 0, 7]


@pytest.mark.parametrize("target", TARGETS)
def test_a_call_sets_lr_in_its_delay_slots(tilesim, write, target):
    body = f"""mov r9, lr\n.p2align 4\njl #twice\nwait 2\nmov r8, lr\nmov r7, lr\nmov r0, #21
      .p2align 4\nback: eq r8, r8, r9\nmovxm r6, #back\nsub r7, r6, r7\nmov r6, #16\nltu r7, r7, r6
      {emit("r0", "r8", "r7")}\nmov lr, r9\n{RETURN}\n.p2align 4\ntwice: add r0, r0, r0"""
    assert run_code(tilesim, write, target, body, results=3, findings=None).y == [42, 1, 1]


@pytest.mark.parametrize("target", TARGETS)
def test_loops_take_their_trips_and_no_cycle_more(tilesim, write, target):
    def run(inner, outer):
        body = f"movxm r5, #{outer - 1}\nmovxm p2, #1f\n.p2align 4\n1:\n"
        body += hardware_loop(inner, f"add r0, r0, #1; nopa; {OTHER_SLOTS.replace('nopx; ', '')}")
        body += f"jnzd r5, r5, p2\nwait 5\nmov r1, lc\n{emit('r0', 'r1', 'r5')}"
        done = run_code(tilesim, write, target, body, results=3)
        assert done.y == [inner * outer, 0, 0xFFFF_FFFF]
        return done.json["cycles"][0]

    assert run(1000, 3) - run(1, 3) == 3 * 999 * 2


@pytest.mark.parametrize("target", TARGETS)
def test_events_bound_the_count_and_done_ends_the_call(tilesim, write, target):
    body = (
        f"wait 3\nevent #0\nwait 10\nevent #1\nmov r0, #1\n{emit('r0')}done\nwait 6\n{emit('r0')}"
    )
    done = run_code(tilesim, write, target, body, results=2)
    assert (done.y, done.json["cycles"]) == ([1, 0], [11])


@pytest.mark.parametrize("target", TARGETS)
def test_a_cycle_takes_as_long_as_its_busiest_bank(tilesim, write, target):
    def cycles(*pointers):
        a, b, s = pointers
        body = f"""event #0\nvlda wl0, [{a}, #0]; vldb wl1, [{b}, #0]; vst wl2, [{s}, #0]
          wait 8\nevent #1"""
        done = run_code(tilesim, write, target, body, SEVENS, 32, extra=["--arg", third])
        return done.json["cycles"][0] - 10

    third = "param:x.npy,bank=3"
    assert [cycles("p0", "p2", "p1"), cycles("p0", "p0", "p1"), cycles("p1", "p1", "p1")] == [
        0,
        1,
        2,
    ]


@pytest.mark.parametrize("target", TARGETS)
def test_two_writes_in_one_cycle_conflict(tilesim, write, target):
    def run(apart, findings):
        body = f"lda r0, [p0, #0]\nwait {apart - 1}\nmov r0, #1\nwait 2\n{emit('r0')}"
        return run_code(tilesim, write, target, body, SEVENS, findings=findings)

    assert (run(5, []).y, run(7, []).y) == ([7], [1])
    assert "'mov r0, #1' writes r0" in run(6, ["write-conflict"]).findings[0]["message"]


@pytest.mark.parametrize("target", TARGETS)
def test_a_jump_target_starts_a_line_or_follows_nops(tilesim, write, target):
    body = "j #1f\nwait 5\n.p2align 4\n{}\n1: nop"
    run_code(tilesim, write, target, body.format("wait 2"))
    done = run_code(tilesim, write, target, body.format("mov r0, #1"), findings=["misaligned-jump"])
    assert "4 bytes past a boundary of 16" in done.findings[0]["message"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (hardware_loop(2, "").replace(f"nopa; {OTHER_SLOTS}\n" * 2, "", 1), "lc is set 68 bytes"),
        (hardware_loop(2, "", "nop//"), "does not fill"),
        (hardware_loop(0, ""), "whose count is 0"),
    ],
    ids=["late setup", "short end", "no trips"],
)
def test_a_loop_that_no_compiler_would_make_is_assumed(tilesim, write, body, words):
    done = run_code(tilesim, write, "aie2p", body, findings=None)
    assert {finding["id"] for finding in done.findings} == {"assumed-semantics"}
    assert words in done.findings[-1]["message"]


@pytest.mark.parametrize(
    ("target", "body", "words"),
    [
        ("aie2", "nop\n.word 0xfffffff9", "the bytes f9ffffff at 0x"),
        ("aie2p", "nop\n.word 0xfffffff8", "the bytes f8ffffff at 0x"),
        ("aie2", "movxm p2, #0x8000\nj p2\nwait 5", "0x8000, where there is no code"),
    ],
)
def test_an_unknown_bundle_stops_the_run(tilesim, write, target, body, words):
    done = run_code(tilesim, write, target, body, findings=["unknown-bundle"])
    assert done.json["stopped"] and words in done.findings[0]["message"]
