"""Sources are compiled apart, and each core links what it names."""

import numpy as np
import pytest

X = np.arange(16, dtype=np.int32) * 3 - 20
T = "memref<16xi32>"
VIEW = f"!aie.objectfifosubview<{T}>"
EACH = "for (int i = 0; i < 16; ++i)"


def step(name, value, before=""):
    return f'{before}\nextern "C" void {name}(int* a, int* b) {{ {EACH} b[i] = {value}; }}\n'


def pipeline(stages, functions):
    """Cores in a row. A stage is the function that its core calls, and the core's attributes."""
    tiles = ["%shim", *(f"%t{at}" for at in range(len(stages))), "%shim"]
    lines = ["aie.device(npu2) {", "%shim = aie.tile(0, 0)"]
    lines += [f"%t{at} = aie.tile(0, {at + 2})" for at in range(len(stages))]
    lines += [
        f"aie.objectfifo @f{at}({tiles[at]}, {{{tiles[at + 1]}}}, 1 : i32) : !aie.objectfifo<{T}>"
        for at in range(len(stages) + 1)
    ]
    for name, attributes in functions.items():
        suffix = f"attributes {{{attributes}}}" if attributes else ""
        lines.append(f"func.func private @{name}({T}, {T}) {suffix}")
    for at, (name, attributes) in enumerate(stages):
        lines += [
            f"aie.core(%t{at}) {{",
            f"%va = aie.objectfifo.acquire @f{at}(Consume, 1) : {VIEW}",
            f"%a = aie.objectfifo.subview.access %va[0] : {VIEW} -> {T}",
            f"%vb = aie.objectfifo.acquire @f{at + 1}(Produce, 1) : {VIEW}",
            f"%b = aie.objectfifo.subview.access %vb[0] : {VIEW} -> {T}",
            f"func.call @{name}(%a, %b) : ({T}, {T}) -> ()",
            f"aie.objectfifo.release @f{at}(Consume, 1)",
            f"aie.objectfifo.release @f{at + 1}(Produce, 1)",
            "aie.end",
            f"}} {{{attributes}}}" if attributes else "}",
        ]
    whole = "[0, 0, 0, 0][1, 1, 1, 16][0, 0, 0, 1]"
    lines += [
        f"aie.runtime_sequence(%x: {T}, %y: {T}) {{",
        f"aiex.npu.dma_memcpy_nd(%x{whole}) {{id = 0 : i64, metadata = @f0}} : {T}",
        f"aiex.npu.dma_memcpy_nd(%y{whole}) {{id = 1 : i64, metadata = @f{len(stages)}}} : {T}",
        f"aiex.npu.dma_wait {{symbol = @f{len(stages)}}}",
        "} }",
    ]
    return "\n".join(lines)


def two_functions(first="", second=""):
    return pipeline([("first", ""), ("second", "")], {"first": first, "second": second})


def ids(done):
    return [finding["id"] for finding in done.json["findings"]]


@pytest.fixture
def run(tilesim, write):
    def run_design(design, *sources, status=0):
        write("aie.mlir", design)
        np.save("x.npy", X)
        done = tilesim("run", "aie.mlir", *sources, "--arg", "in:x.npy", "--arg", "out:y.npy")
        assert done.returncode == status, done.text
        done.y = np.load("y.npy") if status < 2 else None
        return done

    return run_design


ADD = """
  template <class V> constexpr V table[] = {STEP, 2 * STEP};
  template <class V> [[gnu::noinline]] V add(V value, int at) { return value + table<V>[at & 1]; }
"""


def test_two_builds_of_one_source_keep_their_own_templates(run, write):
    write("add.cc", step("add_step", "add(a[i], i)", ADD))
    design = pipeline(
        [("p_add_step", ""), ("q_add_step", "")],
        {"p_add_step": 'link_with = "p.o"', "q_add_step": 'link_with = "build/q.o"'},
    )
    done = run(
        design, "add.cc,-DSTEP=1,object=p.o,prefix=p_", "add.cc,prefix=q_,object=q.o,-DSTEP=50"
    )
    assert ids(done) == []
    np.testing.assert_array_equal(done.y, X + 51 * (1 + np.arange(16) % 2))


@pytest.mark.parametrize("attribute", ['link_with = "{}.o"', 'link_files = ["{}.o", "libm.a"]'])
def test_cores_that_name_different_objects_get_different_functions(run, write, attribute):
    write("shift.cc", step("work", "a[i] + 10"))
    write("twice.cc", step("work", "a[i] * 2"))
    stages = [("work", attribute.format(name)) for name in ("twice", "shift", "twice")]
    done = run(pipeline(stages, {"work": ""}), "shift.cc", "twice.cc")
    np.testing.assert_array_equal(done.y, (X * 2 + 10) * 2)


def test_a_core_holds_only_the_globals_that_it_links(run, write):
    for name, value in (("first", 3), ("second", 4)):
        write(
            f"{name}.cc", step(name, f"a[i] + big[a[i] & 1] + {value}", "volatile char big[40000];")
        )
    for design in (
        two_functions(),
        two_functions('link_with = "first.o"', 'link_with = "second.o"'),
    ):
        np.testing.assert_array_equal(run(design, "first.cc", "second.cc").y, X + 7)


def test_the_library_supplies_what_a_core_lacks_and_nothing_else(run, write):
    write(
        "first.cc", step("first", "outer(a[i]) + own()", "int outer(int); int own() { return 1; }")
    )
    write("second.cc", step("second", "a[i] + own()", "int own() { return 1000; }"))
    write("outer.cc", "int inner(int); int outer(int v) { return 2 * inner(v); }")
    write("inner.cc", "extern const int offset; int inner(int v) { return v + offset; }")
    write("offset.cc", "extern const int offset = 5;")
    design = two_functions('link_with = "first.o"', 'link_with = "unknown.o"')
    sources = ["first.cc", "second.cc", "outer.cc", "inner.cc", "offset.cc"]
    np.testing.assert_array_equal(run(design, *sources).y, 2 * (X + 5) + 1001)

    write("rival.cc", "int inner(int v) { return v; }")
    assert "both by inner.cc and by rival.cc" in run(design, *sources, "rival.cc", status=3).text


@pytest.mark.parametrize("elsewhere", [[], ["stray.cc"]])
def test_a_function_that_its_object_lacks_is_an_error_at_the_call(run, write, elsewhere):
    write("first.cc", step("first", "a[i]"))
    write("second.cc", step("misspelt", "a[i]"))
    write("stray.cc", step("second", "a[i]"))
    design = two_functions('link_with = "first.o"', 'link_with = "second.o"')
    done = run(design, "first.cc", "second.cc", *elsewhere, status=1)
    [finding] = done.json["findings"]
    assert (finding["id"], finding["severity"]) == ("bad-linkage", "error")
    assert "func.call @second" in design.splitlines()[finding["line"] - 1]
    assert ("stray.cc" in finding["message"]) == bool(elsewhere)


def test_an_object_that_another_core_names_is_no_library(run, write):
    write("first.cc", step("first", "a[i]") + step("second", "a[i] + 1"))
    design = two_functions('link_with = "first.o"', 'link_with = "again.o"')
    assert ",object=again.o" in run(design, "first.cc", status=3).text
    np.testing.assert_array_equal(run(design, "first.cc", "first.cc,object=again.o").y, X + 1)


def test_a_merged_function_is_inlined_into_its_core(run, write):
    write("k.cc", step("first", "a[i] + 1") + step("second", "a[i] * 3"))
    merged = 'link_with = "k.ll", link_with_mode = "merge"'
    runs = [run(two_functions(how, how), "k.cc") for how in ('link_with = "k.o"', merged)]
    for done in runs:
        np.testing.assert_array_equal(done.y, (X + 1) * 3)
    assert runs[1].json["cycles"] < runs[0].json["cycles"]
    assert "merge" in run(two_functions('link_with_mode = "copy"'), "k.cc", status=2).text


def test_each_core_is_held_to_program_memory(run, write):
    def long(name, trips):
        return f"""extern "C" void {name}(int* a, volatile int* b) {{
          _Pragma("clang loop unroll(full)")
          for (int i = 0; i < {trips}; ++i) b[i % 16] = a[i % 16] * (i + 1000); }}\n"""

    # A trip takes between 15 and 40 bytes: a load, a constant, a multiply and a store.
    write("k.cc", long("first", 400) + long("second", 400))
    assert ids(run(two_functions(), "k.cc")) == []
    write("k.cc", long("first", 16) + long("second", 1700))
    [finding] = run(two_functions(), "k.cc", status=1).json["findings"]
    assert finding["id"] == "program-memory"
    assert "aie.core(%t1)" in two_functions().splitlines()[finding["line"] - 1]


@pytest.fixture
def call(tilesim, write):
    """Runs `f(int* y)` on a lone tile."""

    def call_kernel(*words, status=0):
        done = tilesim("run", *words, "--target", "aie2p", "--arg", "out:y.npy:1")
        assert done.returncode == status, done.text
        done.y = np.load("y.npy")[0] if status < 2 else None
        return done

    return call_kernel


def test_inline_functions_stay_in_their_files_but_share_their_statics(call, write):
    shared = "inline int& counter() { static int count; return count; }\n"
    write(
        "a.cc",
        shared
        + """
      inline int scale(int v) { return v * 2; }
      int other(int);
      extern "C" void f(int* y) { counter() = 7; *y = scale(1) + other(1); }""",
    )
    write(
        "b.cc",
        shared
        + """
      inline int scale(int v) { return v * 100; }
      int other(int v) { return scale(v) + counter(); }""",
    )
    done = call("a.cc", "b.cc")
    assert (done.y, ids(done)) == (109, [])


@pytest.mark.parametrize(("factor", "found"), [(2, []), (5, ["bad-linkage"])])
def test_rival_bodies_that_a_linker_would_merge_are_named(call, write, factor, found):
    scale = "[[gnu::noinline]] inline int scale(int v) { return v * FACTOR + 1; }\n"
    write("a.cc", scale + 'int g(int); extern "C" void f(int* y) { *y = scale(*y & 1) + g(1); }')
    write("b.cc", scale + "int g(int v) { return scale(v); }")
    done = call("a.cc,-DFACTOR=2", f"b.cc,-DFACTOR={factor}")
    assert (done.y, ids(done)) == (4 + factor, found)


def test_a_strong_definition_overrides_a_weak_one(call, write):
    write("a.cc", '[[gnu::weak]] int g() { return 1; } extern "C" void f(int* y) { *y = g(); }')
    write("b.cc", "int g() { return 2; }")
    assert [call(*files).y for files in (["a.cc"], ["a.cc", "b.cc"], ["b.cc", "a.cc"])] == [1, 2, 2]


def test_a_constant_of_another_file_is_not_folded(call, write):
    # The optimiser would round 1.0078 up to the next bfloat16. The core's reset mode rounds down.
    write(
        "a.cc",
        """extern const float k;
      extern "C" void f(int* y) { *y = __builtin_bit_cast(unsigned short, bfloat16(k)); }""",
    )
    write("b.cc", "extern const float k = 1.0078f;")
    assert call("a.cc", "b.cc").y == 0x3F80


def test_a_prefix_renames_the_entry(call, write):
    write("a.cc", 'extern "C" void f(int* y) { *y = N; }')
    builds = ["a.cc,-DN=1,prefix=one_", "a.cc,-DN=2,Prefix=two_"]
    assert call(*builds, "--entry", "two_f").y == 2
    assert "one value" in call("a.cc,prefix=a_,prefix=b_", status=2).text
