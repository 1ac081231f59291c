"""Kernels called on arrays."""

import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest

import tilesim
from tilesim import In, InOut, Out, Param, Same

SOURCE = """#include <aie_api/aie.hpp>
#include <stdio.h>
extern "C" void scale(const bfloat16* x, bfloat16* y, bfloat16 a) {
  aie::store_v(y, aie::mul(aie::load_v<32>(x), a).to_vector<bfloat16>());
}
extern "C" void accumulate(const int16* x, const int16* w, int32* sum, int n) {
  for (int i = 0; i < n; ++i) sum[i] += x[i] * w[i] * SIGN;
  printf("%d\\n", n);
}
extern "C" void copy(const void* x, void* y) { *(int*)y = *(const int*)x; }
extern "C" void spin(volatile int* x) { while (*x == 0) {} }
"""
X = (np.arange(32) / 8 - 1).astype(ml_dtypes.bfloat16)


@pytest.fixture(scope="module")
def kernel():
    entries = ["scale", "accumulate", "copy", "spin"]
    return tilesim.Kernel(text=SOURCE, target="npu2", entry=entries, defines={"SIGN": -1})


def test_a_call_gives_words_cycles_and_findings(kernel):
    result = kernel(X, Out((2, 16)), 2.5)
    assert result.output.dtype == ml_dtypes.bfloat16
    assert result["y"].tolist() == (X.astype(float) * 2.5).reshape(2, 16).tolist()
    assert (result.ok, result.findings, kernel.target) == (True, [], "aie2p")
    assert result.cycles == [result.report["profile"]["cycles"]] != [0]


def test_a_trap_is_reproduced_and_named(kernel):
    result = kernel(In(X, offset=32), Out(32), 1)
    assert result.output[16:].tolist() == X[:16].tolist()
    assert [(one.id, one.severity, one.line) for one in result.findings] == [
        ("address-truncation", "error", 4)
    ]
    with pytest.raises(tilesim.KernelError, match="address-truncation"):
        result.raise_for_errors()


def test_the_rounding_mode_is_the_cores(kernel):
    third = np.full(32, 1 + 2**-7, ml_dtypes.bfloat16)
    by_mode = [kernel(third, Out(32), third[0], rounding=mode) for mode in (None, "ceil")]
    assert [float(result.output[0]) for result in by_mode] == [1 + 2**-6, 1 + 3 * 2**-7]
    assert [one.id for one in by_mode[0].findings] == ["default-rounding"]


def test_roles_across_calls(kernel):
    x, w = np.arange(12, dtype=np.int16).reshape(3, 4), np.int16([1, 2, 3, 4])
    start = np.full((2, 2), 100, np.int32)
    result = kernel.run([("accumulate", (x, Param(w), InOut(start), np.int8(4)))], calls=3)
    assert result["sum"].tolist() == (100 - (x * w).sum(0)).reshape(2, 2).tolist()
    assert (len(result.cycles), result.printed, start.min()) == (3, "4\n4\n4\n", 100)
    assert kernel(np.stack([X, X]), Out(32), 1, calls=2).output.shape == (2, 32)


def test_steps_share_buffers(kernel):
    result = kernel.run([("scale", (X, Out(32), 2)), ("scale", (Same("y"), Out(32), 4))])
    assert result["arg4"].tolist() == (X.astype(float) * 8).tolist()
    with pytest.raises(ValueError, match="take one by its name"):
        _ = result.output


def test_any_order_of_bytes_or_axes_is_read_by_value(kernel):
    assert (
        kernel(X.reshape(4, 8).T, Out(32), 1).output.tolist() == X.reshape(4, 8).T.ravel().tolist()
    )
    assert kernel(X.view(np.uint16), Out(32), 1).output.tolist() == X.tolist()
    result = kernel.run([("copy", (np.array([258], ">i4"), Out(1, dtype=np.int32)))])
    assert result.output.tolist() == [258]


def test_an_endless_loop_ends_in_a_finding(kernel):
    result = kernel.run([("spin", (np.int32([0]),))], max_cycles=10_000)
    assert [one.id for one in result.findings] == ["cycle-limit"]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((X, Out(32)), {}, "takes 3 arguments"),
        ((X.astype(np.float32), Out(32), 1), {}, "holds bfloat16, but the array is float32"),
        ((X.tolist(), Out(32), 1), {}, "not list"),
        ((X, Out(32), X), {}, "needs a number"),
        ((1, Out(32), 1), {}, "needs a buffer"),
        ((X, Out(-1), 1), {}, "size"),
        ((X, Out(1 << 31), 1), {}, "limit"),
        ((X, Out(40_000), 1), {}, "80000"),
        ((X, Same("z"), 1), {}, "'z'"),
        ((X, Out(32), 1), {"calls": 3}, "do not divide"),
        ((X, Out(32), 1), {"rounding": "conv_evn"}, "conv_even, conv_odd, not 'conv_evn'"),
    ],
)
def test_a_bad_request_names_its_cause(kernel, arguments, options, message):
    with pytest.raises(tilesim.BadRequest, match=message):
        kernel(*arguments, **options)


def test_a_source_that_does_not_compile_raises_with_the_diagnostic(tmp_path):
    (tmp_path / "k.cc").write_bytes(b'extern "C" void k() { nothing(); /* \xe9 */ }')
    with pytest.raises(tilesim.CannotBuild, match=r"k\.cc:1:23"):
        tilesim.Kernel(tmp_path / "k.cc", target="aie2")
    with pytest.raises(tilesim.BadRequest, match=r"missing\.cc"):
        tilesim.Kernel(tmp_path / "missing.cc", target="aie2")


def test_threads_can_share_a_kernel(kernel):
    with ThreadPoolExecutor(4) as pool:
        lasts = list(pool.map(lambda a: float(kernel(X, Out(32), a).output[16]), range(40)))
    assert lasts == list(range(40))


def test_a_pickle_carries_the_sources_to_a_process_that_lacks_them(tmp_path):
    (tmp_path / "gone/include").mkdir(parents=True)
    (tmp_path / "gone/include/answer.h").write_text(
        '#include "../half.h"\nconst int answer = 2 * half;'
    )
    (tmp_path / "gone/half.h").write_text("const int half = 21;")
    (tmp_path / "gone/k.cc").write_text(
        '#include <answer.h>\nextern "C" void k(int* y) { *y = answer; }'
    )
    kernel = tilesim.Kernel(
        tmp_path / "gone/k.cc", target="aie2", include_dirs=tmp_path / "gone/include"
    )
    shutil.rmtree(tmp_path / "gone")

    worker = """import pickle, sys
kernel, argument = pickle.load(sys.stdin.buffer)
pickle.dump(kernel(argument), sys.stdout.buffer)"""
    sent = pickle.dumps((kernel, Out(1)))
    done = subprocess.run(
        [sys.executable, "-c", worker], input=sent, stdout=subprocess.PIPE, check=True
    )
    result = pickle.loads(done.stdout)
    assert (result.output.tolist(), result.cycles) == ([42], kernel(Out(1)).cycles)


def test_the_package_carries_the_command_and_its_own_headers(tmp_path):
    (tmp_path / "k.cc").write_text("#include <aie_api/aie.hpp>\naie::vector<int, 3> impossible;")
    command = [sys.executable, "-m", "tilesim", "run", tmp_path / "k.cc", "--target", "aie2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 3
    assert f"{tilesim.__path__[0]}/share/" in done.stderr
