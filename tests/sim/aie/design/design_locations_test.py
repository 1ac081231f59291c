"""MLIR's locations send findings and refusals to the script that made the design."""

import pytest
from design_support import RECEIVE, THROUGH, T, core, run_design

OVERRUN = f"""%c9000 = arith.constant 9000 : index
  %v = memref.load %a[%c9000] : {T} LOCATION
  memref.store %v, %b[%c0] : {T}"""


def places(done, id="out-of-bounds"):
    return [(one["file"], one["line"]) for one in done.json["findings"] if one["id"] == id]


@pytest.mark.parametrize(
    ("location", "aliases", "place"),
    [
        ('loc("s.py":12:4)', "", ("s.py", 12)),
        ('loc("f"("s.py":12:4 to 14:9))', "", ("s.py", 12)),
        ("loc(#b)", '#a = loc("s.py":5:0)\n#b = loc(fused[unknown, #a])', ("s.py", 5)),
        ('loc(callsite("in.py":3:0 at "out.py":9:0))', "", ("in.py", 3)),
        ('loc(callsite("/x/aie/iron/kernel.py":3:0 at "out.py":9:0))', "", ("out.py", 9)),
        (r'loc("caf\C3\A9 \22a\\b\22.py":2:0)', "", ('café "a\\b".py', 2)),
    ],
)
def test_a_finding_in_a_core_is_at_its_origin(tilesim, write, location, aliases, place):
    device = core(OVERRUN.replace("LOCATION", location))
    assert places(run_design(tilesim, write, device, attributes="\n" + aliases)) == [place]


@pytest.mark.parametrize(
    "location", ["loc(unknown)", 'loc("in.mlir":3:1)', 'loc("s.py")', 'loc("s.py":0:0)']
)
def test_other_locations_leave_the_designs_own_line(tilesim, write, location):
    # The operation before it has an origin, which must not carry over.
    body = OVERRUN.replace("index", 'index loc("s.py":1:0)', 1)
    done = run_design(tilesim, write, core(body.replace("LOCATION", location)))
    bare = run_design(tilesim, write, core(OVERRUN.replace("LOCATION", "")))
    assert places(done) == places(bare) and places(done)[0][0] == "aie.mlir"


def test_a_wait_is_quoted_from_the_script(tilesim, write):
    write("s.py", "\nout.drain(y, wait=True)\n")
    done = run_design(tilesim, write, core(""), RECEIVE + ' loc("s.py":2:0)', status=1)
    assert places(done, "deadlock") == [("s.py", 2)] and "out.drain(y, wait=True)" in done.text


def test_a_comment_in_the_script_allows_a_finding(tilesim, write):
    device = core(OVERRUN.replace("LOCATION", 'loc("s.py":2:0)'))
    assert places(run_design(tilesim, write, device))
    comment = "# tilesim: allow out-of-bounds"
    for script in f"{comment}\nb[0] = a[9000]", f"\nb[0] = a[9000]  {comment}":
        write("s.py", script)
        assert not places(run_design(tilesim, write, device))


def test_a_refusal_gives_both_places(tilesim, write):
    body = f'%m = memref.alloc() : {T} loc("s.py":7:0)'
    text = run_design(tilesim, write, core(body), THROUGH, status=3).text
    assert "s.py:7: " in text and "\naie.mlir:" in text
