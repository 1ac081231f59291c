"""--first and --last: initialise once, step over the tiles, finish once."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest

SOURCE = """#include <stdio.h>
extern "C" void start(const int* bias, int* sum) {
  puts("start");
  for (int i = 0; i < 16; i++) sum[i] = bias[i];
}
extern "C" void add(const int* x, int* sum, int* running) {
  puts("add");
  for (int i = 0; i < 16; i++) running[i] = sum[i] += x[i];
}
extern "C" void finish(const int* sum, const int* scale, int* y, int n) {
  puts("finish");
  for (int i = 0; i < n; i++) y[i] = sum[i] * scale[i];
}
extern "C" void fail() { __builtin_trap(); }
"""
X = np.arange(64, dtype=np.int32).reshape(4, 16) ** 2
BIAS, SCALE = np.arange(16, dtype=np.int32) - 5, np.arange(16, dtype=np.int32) + 2
RUNNING = BIAS + X.cumsum(axis=0)

START = "--first start --arg in:bias.npy --arg out:sum.npy:16"
ADD = "--entry add --arg in:x.npy --arg same:1 --arg out:running.npy:16"
FINISH = "--last finish --arg same:1 --arg in:scale.npy --arg out:y.npy:16 --arg 16"


@pytest.fixture
def run(write, tilesim):
    write("sum.cc", SOURCE)
    for name, array in {"x": X, "bias": BIAS, "scale": SCALE}.items():
        np.save(name, array)
    return lambda line: tilesim("run", "sum.cc", "--target=aie2p", "--calls=4", *shlex.split(line))


@pytest.mark.parametrize(
    "line",
    [
        f"{START} {ADD} {FINISH}",
        f"{START} {FINISH} {ADD}",
        f"{START} {ADD.replace('--entry', '--then')} {FINISH}",
        "--entry add --arg in:x.npy --arg inout:random:16:sum.npy --arg out:running.npy:16 "
        f"--first start --arg in:bias.npy --arg same:1 {FINISH}",
        "--first start --arg in:bias.npy --arg same:3 --entry add --arg in:x.npy "
        f"--arg inout:zeros:16:sum.npy --arg out:running.npy:16 {FINISH.replace(':1 ', ':3 ')}",
    ],
    ids=["as they run", "the entry last", "--then", "the entry first", "a later buffer"],
)
def test_first_and_last_run_once_with_one_tile_wherever_they_stand(run, line):
    done = run(line)
    assert (done.returncode, done.json["findings"]) == (0, []), done.text
    assert done.text.split()[:6] == ["start", "add", "add", "add", "add", "finish"]
    assert np.array_equal(np.load("running.npy"), RUNNING.ravel())
    assert np.array_equal(np.load("sum.npy"), RUNNING[-1])
    assert np.array_equal(np.load("y.npy"), RUNNING[-1] * SCALE)
    assert done.json["entry"] == "add"


def test_cycles_the_summary_and_the_timeline_follow_the_calls(run):
    done = run(f"{START} {ADD} {FINISH} --trace timeline.json")
    first, *each, last = done.json["cycles"]
    assert (len(each), len(set(each))) == (4, 1)
    assert done.json["profile"]["cycles"] == first + sum(each) + last
    assert (
        f"start on aie2p: {first} cycles predicted\n"
        f"add on aie2p: {each[0]} cycles predicted for each of 4 calls\n"
        f"finish on aie2p: {last} cycles predicted\n"
    ) in done.text
    events = json.loads(Path("timeline.json").read_text())["traceEvents"]
    assert [one["name"] for one in events if one["ph"] == "X"] == ["start", *["add"] * 4, "finish"]


def test_an_output_that_last_leaves_unwritten_is_found(run):
    done = run(f"{START} {ADD} {FINISH.replace('--arg 16', '--arg 15')}")
    (finding,) = done.json["findings"]
    assert (finding["id"], finding["count"], finding["line"]) == ("unwritten-output", 1, 10)


def test_a_stop_in_first_ends_the_run_and_leaves_poison(run):
    done = run(f"{START} --first fail {ADD} {FINISH}")
    assert (done.returncode, done.json["stopped"], len(done.json["cycles"])) == (1, True, 2)
    assert "add on aie2p: not called" in done.text
    assert np.array_equal(np.load("sum.npy"), BIAS)
    assert set(np.load("running.npy")) == set(np.load("y.npy")) == {0x55555555}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"--first start --arg in:bias.npy {ADD}", "takes 2 arguments, but was given 1"),
        (f"{START} {ADD} --first start --arg same:0 --arg same:4", "make it an inout"),
        (f"{START} {ADD} --last finnish", "no entry 'finnish'"),
        (f"--first start --arg in:bias.npy --arg same:3 {ADD}", "not an earlier buffer"),
        (f"{START} {ADD.replace('same:1', 'same:4')}", "not an earlier buffer"),
    ],
)
def test_a_mistake_is_named(run, line, message):
    done = run(line)
    assert (done.returncode, message in done.text) == (2, True), done.text
