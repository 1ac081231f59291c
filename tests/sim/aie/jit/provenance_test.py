"""A pointer keeps its bounds and its restrict promise, wherever it goes."""

import pytest


def found(done):
    assert done.returncode < 2, done.text
    return [(one["id"], one["severity"], one["line"]) for one in done.json["findings"]]


# Each makes `p`, which points at element `at` of `small`.
JOURNEYS = {
    "rounded up": "int* p = (int*)(((uintptr_t)small + 63) & ~uintptr_t{63}) + at;",
    "summed": "int* p = (int*)((uintptr_t)small + 4 * at);",
    "widened": "volatile int one = 1; int* p = (int*)((uint64_t)small + 4ull * at * one);",
    "less its offset": "auto a = (uintptr_t)(small + 1); int* p = (int*)(a - a % 16) + at;",
    "stepped": """uintptr_t a = (uintptr_t)small;
      for (volatile int i = 0; i < at; i = i + 1) a = (a | 3) + 1; int* p = (int*)a;""",
    "stored": "int* volatile held = small; int* p = held + at;",
    "stored as a number": "volatile uintptr_t held = (uintptr_t)small; int* p = (int*)held + at;",
    "in a table": "int* all[] = {next, small, next}; volatile int i = 1; int* p = all[i] + at;",
    "copied": """int* one[40] = {small}; int* two[40]; volatile int n = 160;
      memcpy(two, one, n); int* p = two[0] + at;""",
    "passed": "int* p = (int*)further((uintptr_t)small, at);",
    "stepped in memory": "number = (uintptr_t)small; advance(at); int* p = (int*)number;",
    "kept by a callee": "keep(small); int* p = cursor + at;",
}
PRELUDE = """#include <cstdint>
#include <cstring>
[[gnu::noinline]] uintptr_t further(uintptr_t a, int at) { return (uintptr_t)((int*)a + at); }
int* cursor; [[gnu::noinline]] void keep(int* p) { cursor = p; }
uintptr_t number; [[gnu::noinline]] void advance(int at) { number += 4 * at; }
"""


@pytest.fixture
def run(tilesim, write):
    """Calls k(small, next, at). Element 40 of `small`'s 16 lies inside `next`."""

    def run_kernel(body, at, before=PRELUDE):
        write("k.cc", f'{before}extern "C" void k(int* small, int* next, int at) {{ {body} }}')
        buffers = ["inout:zeros:16:a.npy,bank=1", "inout:zeros:64:b.npy,bank=1", at]
        words = [word for buffer in buffers for word in ("--arg", buffer)]
        return tilesim("run", "k.cc", "--target", "aie2p", *words)

    return run_kernel


@pytest.mark.parametrize("journey", JOURNEYS)
def test_bounds_survive_integers_and_memory(run, journey):
    body = JOURNEYS[journey].replace("\n", " ") + "\n*p = 2;"
    assert found(run(body, 15)) == []
    assert found(run(body, 40)) == [("out-of-bounds", "error", 7)]


def test_a_global_that_points_at_another_has_its_bounds(run):
    before = "int a[8], b[8]; int* volatile rows[] = {a, b};\n"
    assert found(run("rows[0][at] = rows[1][0];", 7, before)) == []
    assert found(run("rows[0][at] = rows[1][0];", 8, before)) == [("out-of-bounds", "error", 2)]


@pytest.mark.parametrize(
    "body",
    [
        "auto d = (uintptr_t)next - (uintptr_t)small; *(int*)((uintptr_t)(small + at) + d) = 1;",
        "*(int*)((uintptr_t)next + ((uintptr_t)small & 63) + 4 * at) = 1;",
        # The end of one array is the start of the next.
        """int a[8], b[8]; int* volatile ends[] = {a + 8, b + 8, a, b};
           ends[0][-1] = ends[1][-1] = at; ends[2][0] = ends[3][0] = at;""",
    ],
)
def test_an_address_is_not_held_to_the_wrong_object(run, body):
    assert found(run(body, 40)) == []


# With `at` of 16 the pointers share nothing, and with 8 they overlap.
PROMISES = {
    "scalars": """const int* restrict from = next; int* restrict to = next + at;
      for (int i = 0; i < 16; ++i) to[i] = from[i] + 1;""",
    "vectors that walk": """const int* restrict from = next; int* restrict to = next + at;
      for (volatile int i = 0; i < 2; i = i + 1, from += 8, to += 8)
        aie::store_v(to, aie::add(aie::load_v<8>(from), 1));""",
    "one plain": """int* restrict to = next + at;
      for (int i = 0; i < 16; ++i) to[i] = next[i] + 1;""",
    "in a template": "climb<int>(next, at);",
    "a gap from memory": """small[0] = at; const int gap = *(volatile int*)small;
      const int* restrict from = next; int* restrict to = next + gap;
      for (int i = 0; i < 16; ++i) to[i] = from[i] + 1;""",
    # Each trip reads what the one before wrote, but in a block of its own.
    "a block each trip": """for (int trip = 0; trip < 3; ++trip) {
        const int* restrict from = next + trip * at; int* restrict to = next + (trip + 1) * at;
        for (int i = 0; i < 16; ++i) to[i] = from[i] + 1; }""",
}
CLIMB = """#include <aie_api/aie.hpp>
template <class T> void climb(T* data, int gap) {
  const T* restrict from = data; T* restrict to = data + gap;
  for (int i = 0; i < 16; ++i) to[i] = from[i] + 1; }
"""


@pytest.mark.parametrize("promise", PROMISES)
def test_a_local_restrict_is_held_to_its_promise(run, promise):
    assert found(run(PROMISES[promise], 16, CLIMB)) == []
    findings = found(run(PROMISES[promise], 8, CLIMB))
    assert {finding[:2] for finding in findings} == {("broken-promise", "warning")}


def test_a_restrict_promise_outlasts_a_call_and_any_number_of_others(run):
    before = """
      [[gnu::noinline]] void copy(const int* restrict a, int* restrict b) { *b = *a; }
      static void add(const volatile int* restrict a, volatile int* restrict b) { *b = *a + 1; }
      [[gnu::noinline]] void late(volatile int* restrict a, volatile int* restrict b, int* spare) {
        *a = 1; copy(spare, spare + 1); *b = 2; }
    """
    for body in (
        "late(next, next + at, small);",
        """_Pragma("unroll") for (int i = 0; i < 40; ++i) add(next + i, next + i + 1);
           add(small, small + at);""",
    ):
        assert found(run(body, 1, before)) == []
        assert [finding[:2] for finding in found(run(body, 0, before))] == [
            ("broken-promise", "error")
        ]


def test_a_promise_is_watched_again_when_the_arguments_change(run):
    before = """[[gnu::noinline]] void shift(int* data, int gap) {
      const int* restrict from = data; int* restrict to = data + gap;
      for (int i = 0; i < 8; ++i) to[i] = from[i] + 1; }\n"""
    body = "for (int gap = 12; gap >= at; --gap) { shift(next, gap); shift(next, gap); }"
    assert found(run(body, 8, before)) == []
    assert found(run(body, 7, before)) == [("broken-promise", "warning", 3)]


def test_a_table_lookup_is_held_to_its_tables(run):
    before = """#include <aie_api/aie.hpp>
      struct alignas(64) Table { int entries[256]; };
      Table below, ab, between, cd, above;\n"""
    # Each table has room for 64 entries, as each takes eight bytes and is held twice.
    body = """for (Table* each : {&below, &ab, &between, &cd, &above}) each->entries[at] = at;
      aie::parallel_lookup<uint8, aie::lut<4, int>> table({CLAIMED, ab.entries, cd.entries});
      aie::store_v(small, table.fetch(aie::broadcast<uint8, 16>(at)));"""

    def strays(claimed, key):
        findings = found(run(body.replace("CLAIMED", str(claimed)), key, before))
        return [finding for finding in findings if finding[0] == "out-of-bounds"]

    assert strays(64, 100) == []
    assert strays(256, 10) == []
    assert strays(256, 200) == [("out-of-bounds", "warning", 6)]


@pytest.mark.parametrize(
    ("code", "errors"),
    [("*c = *a > *b ? *a : *b;", 0), ("*c = *b; c[1] = *a;", 1), ("*b = *a + 1; *c = 5;", 1)],
)
def test_code_that_has_only_one_order_may_run_in_place(run, code, errors):
    before = f"""[[gnu::noinline]] void pick(int* restrict a, int* restrict b,
      int* restrict c) {{ {code} }}\n"""
    findings = found(run("pick(next, small, next + at);", 0, before))
    assert [one[:2] for one in findings] == [("broken-promise", "error")] * errors
