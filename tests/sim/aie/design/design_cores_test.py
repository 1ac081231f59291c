"""What a core's body may hold, beyond the loops and calls that IRON prints."""

from functools import partial

import numpy as np
import pytest
from design_support import TILES, T, X, core, fifo, run_design

I = np.arange(64)  # noqa: E741
SQUARE = X.reshape(8, 8)
T88 = "memref<8x8xi32>"
COPY = f"memref.copy %a, %b : {T} to {T}"
AS_SQUARES = f"""%p = memref.expand_shape %a [[0, 1]] output_shape [8, 8] : {T} into {T88}
  %q = memref.expand_shape %b [[0, 1]] output_shape [8, 8] : {T} into {T88}
  {COPY}\n"""


@pytest.fixture
def run(tilesim, write):
    return partial(run_design, tilesim, write)


def each(body):
    """It makes %w from %v or %i."""
    return f"""affine.for %i = 0 to 64 {{
      %v = affine.load %a[%i] : {T} {body} affine.store %w, %b[%i] : {T} }}"""


def test_affine_expressions_round_down(run):
    body = """%k = affine.apply affine_map<(d0)[s0] ->
        ((d0 - 20) floordiv 3 * 10000 + ((d0 -20) ceildiv 7) * -100 + (-d0 - s0) mod 5)>(%i)[%c1]
      %least = affine.min affine_map<(d0, d1) -> (d0, 90000, d1 * 4000)>(%k, %i)
      %w = arith.index_cast %least : index to i32"""
    k = (I - 20) // 3 * 10000 + -((20 - I) // 7) * -100 + (-I - 1) % 5
    assert np.array_equal(run(core(each(body))).y, np.minimum(np.minimum(k, 90000), I * 4000))


def test_affine_bounds_subscripts_and_sets(run):
    body = f"""{AS_SQUARES} affine.for %i = 0 to 8 {{
      affine.for %j = max affine_map<(d0) -> (d0 - 2, 0)>(%i)
          to min affine_map<(d0) -> (d0 + 3, 8)>(%i) {{
        affine.if affine_set<(d0, d1) : (d0 + d1 - 4 >= 0, d1 mod 2 == 0)>(%i, %j) {{
          %v = affine.load %a[%j * 8 + %i - symbol(%c0)] : {T}
          affine.store %v, %q[%i, %j] : {T88}
        }} }} }}"""
    i, j = np.indices((8, 8))
    expected = np.where((abs(i - j) <= 2) & (i + j >= 4) & (j % 2 == 0), SQUARE.T, SQUARE)
    assert np.array_equal(run(core(body)).y, expected.ravel())


def test_views_of_dynamic_offset_size_and_stride(run):
    column = "memref<?xi32, strided<[?], offset: ?>>"
    row = "memref<?xi32, strided<[1], offset: ?>>"
    body = f"""{AS_SQUARES} affine.for %i = 1 to 4 {{
      %from = memref.subview %p[1, %i] [%i, 1] [%i, 1] : {T88} to {column}
      %n = memref.dim %from, %c0 : {column}
      %start = affine.apply affine_map<(d0) -> (d0 * 8)>(%i)
      %to = memref.reinterpret_cast %b to offset: [%start], sizes: [%n], strides: [1] : {T} to {row}
      func.call @move(%from, %to) : ({column}, {row}) -> () }}"""
    move = f"""func.func @move(%f: {column}, %t: {row}) {{
      cf.br ^next(%f : {column})
    ^next(%g: {column}):
      memref.copy %g, %t : {column} to {row} return }}"""
    expected = SQUARE.copy()
    for i in 1, 2, 3:
        expected[i, :i] = SQUARE[1::i, i][:i]
    assert np.array_equal(run(core(body, move)).y, expected.ravel())


def test_a_transposed_view_goes_through_the_stack(run):
    turned = "memref<8x8xi32, strided<[1, 8]>>"
    body = f"""{AS_SQUARES} %t = memref.transpose %p (i, j) -> (j, i) : {T88} to {turned}
      %local = memref.alloca() {{alignment = 32}} : {T88}
      memref.copy %t, %local : {turned} to {T88}
      %flat = memref.collapse_shape %local [[0, 1]] : {T88} into {T}
      memref.copy %flat, %b : {T} to {T}"""
    assert np.array_equal(run(core(body)).y, SQUARE.T.ravel())


def test_a_kernel_takes_the_start_and_the_offset_of_a_view(run):
    view = "memref<4xi32, strided<[8], offset: 19>>"
    body = f"""{AS_SQUARES} %s = memref.subview %p[2, 3] [4, 1] [1, 1] : {T88} to {view}
      %base, %offset, %size, %stride = memref.extract_strided_metadata %s
        : {view} -> memref<i32>, index, index, index
      func.call @f(%base, %offset, %stride, %b) : (memref<i32>, index, index, {T}) -> ()"""
    declaration = f"func.func private @f(memref<i32>, index, index, {T})"
    kernel = 'extern "C" void f(int* x, long long at, long long by, int* y) { *y = x[at + by]; }'
    assert run(core(body, declaration), kernel=kernel).y[0] == SQUARE[3, 3]


@pytest.mark.parametrize(("start", "findings"), [(0, []), (5, ["vendor-quirk"])])
def test_a_kernel_does_not_get_the_offset_of_a_view(run, start, findings):
    view, four = "memref<4xi32, strided<[1], offset: ?>>", "memref<4xi32>"
    body = f"""{COPY}
      %first = affine.load %a[{start}] : {T} %wide = arith.index_cast %first : i32 to index
      %at = affine.apply affine_map<(d0) -> ((d0 + 193) floordiv 7)>(%wide)
      %s = memref.subview %b[%at] [4] [1] : {T} to {view}
      %plain = memref.cast %s : {view} to {four}
      func.call @f(%plain) : ({four}) -> ()"""
    done = run(
        core(body, f"func.func private @f({four})"), kernel='extern "C" void f(int* y) { *y = 1; }'
    )
    assert list(done.y) == [1, *X[1:]]
    assert done.ids == findings


def test_pointers_and_scalars_reach_a_kernel_each_in_their_own_order(run):
    types = f"(i32, {T}, bf16, {T})"
    body = f"""%k = arith.constant 9 : i32 %unused = arith.constant 0.0 : bf16
      func.call @f(%k, %a, %unused, %b) : {types} -> ()"""
    kernel = 'extern "C" void f(int* x, int* y, int k) { *y = x[k]; }'
    assert run(core(body, f"func.func private @f{types}"), kernel=kernel).y[0] == X[9]


def test_globals_hold_values_or_name_buffers(run):
    four = "memref<4xi32>"
    declarations = f"""memref.global "private" constant @table : {four} = dense<[5, -6, 7, 8]>
      memref.global "public" @named : {four}
      %buffer = aie.buffer(%core) {{sym_name = "named"}} : {four} = dense<[1, 2, 3, 4]>"""
    body = f"""%t = memref.get_global @table : {four} %n = memref.get_global @named : {four}
      %x = affine.load %t[%i mod 4] : {four} %y = affine.load %n[%i floordiv 16] : {four}
      %w = arith.muli %x, %y : i32"""
    expected = np.array([5, -6, 7, 8])[I % 4] * (I // 16 + 1)
    assert np.array_equal(run(core(each(body), declarations)).y, expected)
    unlinked = core(each(body), declarations.replace('"named"', '"other"'))
    assert "cannot be linked" in run(unlinked, status=3).text


def test_switches_regions_and_a_choice_of_memrefs(run):
    body = f"""%two = index.constant 2 %odd = index.remu %i, %two
      %is_odd = index.cmp eq(%odd, %c1)
      %from = arith.select %is_odd, %b, %a : {T}
      %first = affine.load %from[0] : {T}
      %w = scf.execute_region -> i32 {{
        cf.switch %v : i32, [default: ^join(%first : i32), -186: ^join(%v : i32), 3: ^three]
      ^join(%r: i32):
        %twice = arith.addi %r, %r : i32
        scf.yield %twice : i32
      ^three:
        scf.yield %v : i32
      }}"""
    expected = np.where(I % 2, 4 * X[0], 2 * X[0])
    expected[X == -186], expected[X == 3] = -372, 3
    assert np.array_equal(run(core(each(body))).y, expected)


@pytest.mark.parametrize(
    "head",
    [
        "scf.forall (%i, %j) in (8, %c8)",
        "scf.parallel (%i, %j) = (%c0, %c0) to (%c8, %c8) step (%c1, %c1)",
    ],
)
def test_parallel_loops(run, head):
    body = f"""{AS_SQUARES} %c8 = arith.constant 8 : index {head} {{
      %v = memref.load %p[%j, %i] : {T88} memref.store %v, %q[%i, %j] : {T88} }}"""
    assert np.array_equal(run(core(body)).y, SQUARE.T.ravel())


def test_a_while_loop_tests_its_condition_before_it_passes_values_on(run):
    body = """%yes = arith.constant true %no = arith.constant false
      %r:2 = scf.while (%go = %yes, %s = %v) : (i1, i32) -> (i1, i32) {
        scf.condition(%go) %no, %s : i1, i32
      } do { ^bb0(%stop: i1, %t: i32):
        %u = arith.addi %t, %t : i32
        scf.yield %stop, %u : i1, i32 }
      %w = arith.addi %r#1, %v : i32"""
    assert np.array_equal(run(core(each(body))).y, 3 * X)


@pytest.mark.parametrize(
    ("name", "function"),
    [("rsqrt", lambda x: x**-0.5), ("exp", np.exp), ("log2", np.log2), ("tanh", np.tanh)],
)
def test_functions_of_floats(run, name, function):
    body = f"""%whole = arith.index_cast %i : index to i32 %f = arith.sitofp %whole : i32 to f32
      %half = arith.constant 0.5 : f32 %x = arith.addf %f, %half : f32
      %y = math.{name} %x : f32 %w = arith.bitcast %y : f32 to i32"""
    assert np.allclose(run(core(each(body))).y.view(np.float32), function(I + 0.5), rtol=1e-6)


def test_math(run):
    body = """%size = math.absi %v : i32 %f = arith.sitofp %size : i32 to f32
      %root = math.sqrt %f : f32 %up = math.ceil %root : f32 %w = arith.fptosi %up : f32 to i32"""
    assert np.array_equal(run(core(each(body))).y, np.ceil(np.sqrt(abs(X))))


def test_two_cores_talk_by_stream_and_cascade(run):
    row = "vector<16xi32>"
    device = f"""{TILES} %north = aie.tile(0, 3)
      {fifo("in", "%shim", "%north")} {fifo("out", "%core", "%shim")}
      aie.flow(%north, Core : 0, %core, Core : 0) aie.cascade_flow(%north, %core)
      %port = arith.constant 0 : i32 %c0 = arith.constant 0 : index
      aie.core(%north) {{
        %a = aie.objectfifo.acquire @in(Consume, 1) : {T}
        %first = vector.load %a[%c0] : {T}, {row}
        %last = vector.extract %first[15] : i32 from {row}
        aie.put_stream(%port : i32, %last : i32)
        affine.for %i = 0 to 64 step 16 {{
          %v = vector.load %a[%i] : {T}, {row} aie.put_cascade(%v : {row}) }}
        aie.end }}
      aie.core(%core) {{
        %b = aie.objectfifo.acquire @out(Produce, 1) : {T}
        %last = aie.get_stream(%port : i32) : i32
        affine.for %i = 0 to 64 step 16 {{
          %v = aie.get_cascade() : {row}
          %all = vector.broadcast %last : i32 to {row} %w = arith.addi %v, %all : {row}
          vector.store %w, %b[%i] : {T}, {row} }}
        aie.objectfifo.release @out(Produce, 1) aie.end }}"""
    assert np.array_equal(run(device).y, X + X[15])


def in_vectors(lane, body):
    """It makes %w from %v, which are 64 bytes of that lane. %zero is a vector."""
    words, lanes = "vector<16xi32>", f"vector<32x{lane}>"
    zero = "0.0" if lane == "bf16" else "0"
    return core(
        f"""affine.for %i = 0 to 64 step 16 {{
        %read = vector.transfer_read %a[%i], %pad {{in_bounds = [true]}} : {T}, {words}
        %v = vector.bitcast %read : {words} to {lanes}
        {body}
        %result = vector.bitcast %w : {lanes} to {words}
        vector.transfer_write %result, %b[%i] {{in_bounds = [true]}} : {words}, {T} }}""",
        f"%pad = ub.poison : i32 %zero = arith.constant dense<{zero}> : {lanes}",
    )


@pytest.mark.parametrize("target", ["npu1", "npu2"])
@pytest.mark.parametrize(
    "square",
    [
        "%w = arith.muli %v, %v : vector<32xi16>",
        """%wide = aievec.mul_elem %v, %v : vector<32xi16>, vector<32xi16>, vector<32xi32>
        %shift = arith.constant 0 : i32
        %w = aievec.srs %wide, %shift : vector<32xi32>, i32, vector<32xi16>""",
    ],
    ids=["arith", "aievec"],
)
def test_a_narrow_product_saturates_on_npu1_alone(run, target, square):
    exact = X.view(np.int16).astype(int) ** 2
    assert exact.max() > 32767
    expected = exact.clip(max=32767) if target == "npu1" else exact.astype(np.int16)
    assert np.array_equal(run(in_vectors("i16", square), target=target).y.view(np.int16), expected)


@pytest.mark.parametrize("target", ["npu1", "npu2"])
def test_bfloat16_vectors_round_down(run, target):
    lanes = "vector<32xbf16>"
    body = f"""%p = arith.constant dense<1.0078125> : {lanes}
      %q = arith.constant dense<1.75> : {lanes}
      %product = arith.mulf %p, %q : {lanes}
      %negated = arith.subf %zero, %q : {lanes}
      %wide = arith.extf %negated : {lanes} to vector<32xf32>
      %narrow = arith.truncf %wide : vector<32xf32> to {lanes}
      %least = arith.minimumf %narrow, %p : {lanes}
      %w = vector.fma %least, %p, %product : {lanes}"""
    # 1.75 + 1.75/128 is cut to 1.75 + 1/128, and the fused product then takes it all back.
    expected = np.float32(-0.75 / 128).view(np.uint32) >> 16
    assert set(run(in_vectors("bf16", body), target=target).y.view(np.uint16)) == {expected}


@pytest.mark.parametrize("target", ["npu1", "npu2"])
def test_bitwise_operations_and_accumulators(run, target):
    words, halves, narrow = "vector<16xi32>", "vector<32xi16>", "vector<32xi8>"
    wide, floats, brains = "vector<32xi32>", "vector<16xf32>", "vector<16xbf16>"
    body = f"""%v = vector.load %a[%c0] : {T}, {words} %k = arith.constant dense<77> : {words}
      %p = arith.muli %v, %k : {words} %q = arith.xori %p, %v : {words}
      %r = arith.ori %q, %k : {words} %s = arith.andi %r, %p : {words}
      %t = arith.subi %s, %v : {words} %u = arith.maxsi %t, %p : {words}
      vector.store %u, %b[%c0] : {T}, {words}

      %c16 = arith.constant 16 : index %c32 = arith.constant 32 : index
      %h = vector.bitcast %v : {words} to {halves} %three = arith.constant 3 : i16
      %g = aievec.broadcast_scalar %three : i16, {halves}
      %start = arith.constant dense<6> : {wide} %shift = arith.constant 3 : i32
      %sum = aievec.mac_elem %h, %g, %start : {halves}, {halves}, {wide}
      %small = aievec.srs %sum, %shift : {wide}, i32, {narrow}
      %packed = vector.bitcast %small : {narrow} to vector<8xi32>
      vector.store %packed, %b[%c16] : {T}, vector<8xi32>

      %f = arith.constant dense<1.5> : {brains}
      %up = aievec.ups %f {{shift = 0 : i8}} : {brains}, {floats}
      %square = aievec.mul_elem %f, %f : {brains}, {brains}, {floats}
      %total = aievec.add_elem %up, %square : {floats}
      %plain = aievec.cast %total {{isResAcc = false}} : {floats}, {floats}
      %bits = vector.bitcast %plain : {floats} to {words}
      vector.store %bits, %b[%c32] : {T}, {words}"""
    y, v = run(core(f"{COPY} {body}"), target=target).y, X[:16]
    assert np.array_equal(y[:16], np.maximum(((v * 77 ^ v | 77) & v * 77) - v, v * 77))
    # Halves round up.
    assert np.array_equal(y[16:24].view(np.int8), (v.view(np.int16) * 3 + 6 + 4) >> 3)
    assert set(y[32:48].view(np.float32)) == {3.75}


def test_a_reduction_of_integers(run):
    body = f"""%r = vector.load %a[%c0] : {T}, vector<16xi32>
      %sum = vector.reduction <add>, %r : vector<16xi32> into i32
      %most = vector.reduction <maxsi>, %r, %v : vector<16xi32> into i32
      %w = arith.addi %sum, %most : i32"""
    assert np.array_equal(run(core(each(body))).y, X[:16].sum() + X.clip(min=X[15]))


V = "vector<16xi32>"
LOADED = f"%v = vector.load %a[%c0] : {T}, {V}\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f"%m = memref.alloc() : {T}", "would need a heap"),
        (f"%v = vector.load %a[%c0] : {T}, vector<3xi32>", "a vector of 3 x i32"),
        (f"%v = vector.transfer_read %a[%c0], %c0 : {T}, {V}", "may be out of bounds"),
        (f"{AS_SQUARES} %v = vector.load %p[%c0, %c0] : {T88}, vector<4x4xi32>", "do not follow"),
        (f"{LOADED} %w = arith.divsi %v, %v : {V}", "'arith.divsi' on vectors"),
        (f"{LOADED} %p = arith.muli %v, %v : {V} %w = arith.addi %p, %v : {V}", "may fuse"),
        (f"{LOADED} %w = vector.shuffle %v, %v [0, 1] : {V}, {V}", "'vector.shuffle'"),
        (each("%w = aie.get_stream(%v : i32) : i32"), "only directly in a core"),
        ("%w = math.ctpop %c0 : index", "'math.ctpop'"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_the_rest_is_refused_by_name(run, body, message):
    assert message in run(core(body), status=3).text


def test_a_short_design_cannot_ask_for_any_size(run):
    calls = "func.func @f0() { return }" + "".join(
        f"func.func @f{n + 1}() {{ call @f{n}() : () -> () call @f{n}() : () -> () return }}"
        for n in range(40)
    )
    assert "100000 operations" in run(core("call @f40() : () -> ()", calls), status=3).text
    big = "memref<100000xi32>"
    table = f"memref.global @g : {big} = dense<1>"
    assert "outgrow" in run(core(f"%g = memref.get_global @g : {big}", table), status=3).text
    buffers = "".join(f"%b{n} = aie.buffer(%mem) : {big} = dense<1>\n" for n in range(10_000))
    assert "outgrow" in run(core("", buffers), status=3).text
