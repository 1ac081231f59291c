"""Contracts with `first` and `last`, on both machines."""

import pytest

SOURCE = """#include <stdint.h>
#ifndef FAULT
#define FAULT 0
#endif
extern "C" void clear(int32_t* sum) {
  for (int i = FAULT == 1; i < 8; i++) sum[i] = 0;
}
extern "C" void add(const int16_t* x, int32_t* sum) {
  for (int i = 0; i < 8; i++) sum[i] += x[i];
}
extern "C" void finish(const int32_t* total, const int16_t* bias, int32_t* y, int k) {
  for (int i = 0; i < 8; i++) y[i] = total[i] * k + bias[i] + (FAULT == 2);
}
"""
REFERENCE = """extern "C" void reference(const int64_t* x, const int64_t* bias, int64_t* y,
                                          int64_t k, int64_t calls) {
  for (int i = 0; i < 8; i++) y[i] = bias[i];
  for (int i = 0; i < 8 * calls; i++) y[i % 8] += k * x[i];
}
"""
CONTRACT = """source = "sum.cc"
targets = "aie2p"
reference = "reference.cc"
calls = 5
first = "clear"
entry = "add"
arg = [{ name = "x", role = "in", count = 8 }, { name = "sum", role = "scratch", count = 8 }]
last = { entry = "finish", arg = [
  "sum",
  { name = "bias", role = "in", count = 8 },
  { name = "y", role = "out", count = 8 },
  { name = "k", role = "param", value = 3 },
] }
"""


@pytest.fixture
def run(write, tilesim):
    write("sum.cc", SOURCE)
    write("reference.cc", REFERENCE)

    def command(contract, name="check", *flags):
        write("c.toml", contract)
        return tilesim(name, "c.toml", "-j1", *flags)

    return command


@pytest.mark.parametrize("target", ["aie2p", "rv64-ame"])
def test_the_whole_is_judged_and_scratch_starts_as_poison(run, target):
    cases = "[[case]]\n[[case]]\ndefines.FAULT = 1\n[[case]]\ndefines.FAULT = 2\n"
    done = run(CONTRACT.replace("aie2p", target) + cases + "[[case]]\ncalls = 1\nvalues.k = -2")
    right, uncleared, off_by_one, one_call = done.json["cases"]
    assert right["name"].startswith("add/8x5/"), done.text
    assert (right["ok"], right["n_checked"], one_call["ok"]) == (True, 5 * 8, True), done.text
    assert (uncleared["n_mismatch"], off_by_one["n_mismatch"]) == (5, 5 * 8)
    assert right["cycles_range"]["n"] == 5


def test_first_may_declare_what_the_entry_shares(run, write):
    write(
        "reference.cc",
        """extern "C" void reference(int64_t* sum, const int64_t* x, int64_t*, int64_t calls) {
          for (int i = 0; i < 8 * calls; i++) sum[i % 8] += x[i];
        }""",
    )
    done = run(
        CONTRACT.split("first =")[0]
        + """first = { entry = "clear", arg = { name = "sum", role = "out", count = 8 } }
        entry = "add"
        arg = [{ name = "x", role = "in", count = 8 }, { name = "total", same = "sum" }]"""
    )
    assert (done.returncode, done.json["cases"][0]["n_checked"]) == (0, 5 * 8), done.text


def test_diff_and_mutate_reach_first_and_last(run, write):
    write("base/sum.cc", SOURCE.replace("total[i] * k", "total[i] + k"))
    done = run(CONTRACT, "diff", "--baseline-sources", "base", "--data", "random")
    assert (done.returncode, done.json["cases"][0]["words_differ"]) == (1, 8), done.text
    done = run(CONTRACT, "mutate", "--data", "random")
    assert done.returncode == 0, done.text
    assert {mutant["line"] for mutant in done.json["mutants"] if mutant["killed"]} == {6, 9, 12}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '  "sum",',
            '"summ",',
            "c.toml:8: finish takes 'summ', and no argument has that name; did",
        ),
        ('"clear"', '"finish"', "c.toml:5: finish takes 'total', and no argument has that name"),
        ('  "sum",\n', "", "takes 4 arguments, but was given 3"),
        ('"bias"', '"x"', "c.toml:10: 'x' is declared twice"),
        ('entry = "finish", ', "", "c.toml:8: 'last' needs an entry"),
        ('"scratch"', '"scratch", value = 0', "'sum' starts as poison"),
        ('"sum.cc"', '"sum.cc,prefix="', "c.toml:1: give ,prefix= one value"),
        ('"param", value', '"scratch", value', "'k' is for 'int k'"),
    ],
)
def test_a_mistake_gets_its_line(run, old, new, message):
    done = run(CONTRACT.replace(old, new))
    assert (done.returncode, message in done.text) == (2, True), done.text


def test_a_reference_for_one_call_is_told_what_to_be(run, write):
    write("reference.cc", 'extern "C" void reference(const int64_t* x, int64_t* sum) {}')
    wanted = "(const int64_t* x, const int64_t* bias, int64_t* y, int64_t k, int64_t calls)"
    assert wanted in run(CONTRACT).text


def test_a_source_takes_the_commands_suffixes(run):
    twice = '["sum.cc,-DFAULT=1,prefix=bad_", "sum.cc"]'
    cases = '[[case]]\n[[case]]\nfirst = "bad_clear"\n[[case]]\nentry = "bad_add"'
    done = run(CONTRACT.replace('"sum.cc"', twice) + cases)
    assert [case["ok"] for case in done.json["cases"]] == [True, False, True], done.text
