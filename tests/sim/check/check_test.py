"""tilesim check, on contracts as people write them."""

import os
import shlex
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
import pytest

SCALE = """#ifndef FAULT
#define FAULT 0
#endif
extern "C" void scale(const int16* x, int16* y, int k, int n) {
  for (int i = 0; i < n; ++i) y[i] = x[i] * k + (FAULT);
}
"""
REFERENCE = """extern "C" void reference(const int64_t* x, int64_t* y, int64_t k, int64_t n) {
  for (int i = 0; i < n; ++i) y[i] = x[i] * k;
}
"""
CONTRACT = """source = "scale.cc"
targets = ["aie2p"]
reference = "reference.cc"
arg = [
  { name = "x", role = "in", count = 64, range = [-1000, 1000] },
  { name = "y", role = "out", count = 64 },
  { name = "k", role = "param", value = 3 },
  { name = "n", role = "param", value = 64 },
]
"""


@pytest.fixture
def check(write, tilesim):
    write("scale.cc", SCALE)
    write("reference.cc", REFERENCE)

    def run(more="", *flags, contract=CONTRACT):
        write("c.toml", contract + more)
        return tilesim("check", "c.toml", *flags)

    return run


def verdicts(done):
    return [case["ok"] for case in done.json["cases"]]


def errors(case):
    return {finding["id"] for finding in case["findings"] if finding["severity"] == "error"}


def test_a_right_kernel_passes_on_both_targets(check):
    done = check("calls = 3", contract=CONTRACT.replace('targets = ["aie2p"]', ""))
    assert (done.returncode, done.json["schema"], done.json["unreached"]) == (0, 1, [])
    assert [case["name"] for case in done.json["cases"]] == ["scale/64x3/aie2", "scale/64x3/aie2p"]
    for case in done.json["cases"]:
        assert (case["n_mismatch"], case["max_ulp"], case["not_correctly_rounded"]) == (0, 0, 0)
        assert (case["n_checked"], case["findings"]) == (5 * 3 * 64, [])
        assert case["cycles"] > 64
        assert [run["data"] for run in case["runs"]] == [
            "random",
            "zeros",
            "max",
            "min",
            "alternating",
        ]


def test_a_failure_shows_its_words_their_pattern_and_a_command_that_repeats_it(check, tilesim):
    done = check("[[case]]\n[[case]]\ntag = \"it's odd\"\ndefines = { FAULT = 'i / 8 % 2 * 2' }")
    assert (done.returncode, verdicts(done)) == (1, [True, False])
    case = done.json["cases"][1]
    assert (case["n_mismatch"], case["max_ulp"]) == (5 * 32, 2)
    output = case["runs"][1]["outputs"][0]
    assert output["first_wrong"][0] == {"index": 8, "got": 2, "expected": 0}
    assert "y[8] is" in done.text
    assert "every other block of 8" in done.text
    assert case["reproduce"] in done.text

    again = tilesim(*shlex.split(case["reproduce"])[1:])
    assert [one["runs"] for one in again.json["cases"]] == [case["runs"][:1]]


def test_cases_override_values_counts_and_caps(check):
    done = check("""
        [[case]]
        counts = { x = 32, y = 32 }
        values = { n = 32, k = -7 }
        [[case]]
        values = { n = 60 }
        [[case]]
        values = { n = 60 }
        out_valid = 60
        [[case]]
        counts = { y = 60 }
        [[case]]
        max_cycles = 20
        [[case]]
        defines = { FAULT = 1 }
        tolerance = { lsb = 1 }
    """)
    assert verdicts(done) == [True, False, True, False, False, True]
    found = [errors(case) for case in done.json["cases"]]
    assert found == [set(), {"unwritten-output"}, set(), {"out-of-bounds"}, {"cycle-limit"}, set()]


def test_side_by_side_gives_the_same_report_and_k_selects(check):
    cases = "".join(f"[[case]]\ntag = 'k{k}'\nvalues = {{ k = {k} }}\n" for k in range(3))
    alone, together = check(cases, "-j", "1"), check(cases, "-j", "3")
    assert (alone.json, alone.text) == (together.json, together.text)
    assert "[3/3]" in alone.text
    assert [case["tag"] for case in check(cases, "-k", "k1").json["cases"]] == ["k1"]
    nothing = check(cases, "-k", "k7")
    assert (nothing.returncode, "scale/64x1/k2/aie2p" in nothing.text) == (2, True)


def test_junit_keeps_a_tag_as_text_and_a_broken_case_apart(check):
    cases = "[[case]]\n[[case]]\ntag = '<a&\"b>'\ndefines.FAULT = 1\n[[case]]\ndefines.FAULT = '?'"
    done = check(cases, "--junit", "j.xml")
    assert (done.returncode, verdicts(done)) == (3, [True, False, False])
    suite = ElementTree.parse("j.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert '<a&"b>' in suite[1].get("name")
    assert "to reproduce" in suite[1].find("failure").text


def test_files_give_the_inputs_and_the_expected_words(check):
    x = np.arange(128, dtype=np.int16)
    np.save("x.npy", x)
    np.save("y.npy", x * 3.0)
    contract = (
        CONTRACT.replace('reference = "reference.cc"', "calls = 2")
        .replace("count = 64, range = [-1000, 1000]", 'file = "x.npy"')
        .replace('"out", count = 64', '"out", file = "y.npy"')
    )
    done = check("[[case]]\n[[case]]\nvalues.k = 4", contract=contract)
    assert [(case["n_checked"], case["n_mismatch"]) for case in done.json["cases"]] == [
        (128, 0),
        (128, 127),
    ]


def test_an_initializer_and_a_setup_run_before_the_kernel(check, write):
    write(
        "sum.cc",
        """static int bias;
        extern "C" void prepare() { bias += 5; }
        extern "C" void clear(int* sum) { *sum = 0; }
        extern "C" void add(const int* x, int* sum) { *sum += *x + bias; }""",
    )
    write(
        "sum_reference.cc",
        'extern "C" void reference(const int64_t* x, int64_t* s) { *s += *x + 5; }',
    )
    contract = """source = "sum.cc"
        entry = "add"
        targets = "aie2"
        reference = "sum_reference.cc"
        calls = 4
        data_cases = "random"
        arg = [{ name = "x", role = "in", count = 1 }, { name = "sum", role = "inout", count = 1 }]
        [[case]]
        setup = "prepare"
        [[case]]
        setup = "prepare"
        initializers = { sum = "clear" }
        [[case]]
    """
    cases = check(contract=contract).json["cases"]
    assert [(case["ok"], case["n_checked"]) for case in cases] == [(True, 1), (True, 4), (False, 1)]


def test_the_whole_bfloat16_domain_finds_the_one_wrong_input(check, write):
    write(
        "negate.cc",
        """extern "C" void negate(const bfloat16* x, bfloat16* y) {
          for (int i = 0; i < 1024; ++i) {
            const uint16 bits = ((const uint16*)x)[i];
            ((uint16*)y)[i] = bits == 0x7123 ? bits : bits ^ 0x8000;
          }
        }""",
    )
    write(
        "reference.cc",
        """extern "C" void reference(const double* x, double* y) {
          for (int i = 0; i < 1024; ++i) y[i] = -x[i];
        }""",
    )
    contract = """source = "negate.cc"
        targets = "aie2"
        reference = "reference.cc"
        arg = [{name = "x", role = "in", count = 1024}, {name = "y", role = "out", count = 1024}]
        [[case]]
        [[case]]
        data_cases = ["all_bf16"]
    """
    assert [case["n_mismatch"] for case in check(contract=contract).json["cases"]] == [0, 1]


@pytest.mark.parametrize(
    ("fault", "message"),
    [("*(volatile int*)0 = 1", "crashed"), ("for (volatile int i = 0;; i = 0) {}", "timed out")],
)
def test_a_reference_that_crashes_or_hangs_fails_its_case_alone(check, write, fault, message):
    write("reference.cc", REFERENCE.replace("{\n", f"{{ if (k == 4) {{ {fault}; }}\n", 1))
    done = check("reference_seconds = 2\n[[case]]\nvalues.k = 4\n[[case]]")
    assert (done.returncode, verdicts(done)) == (1, [False, True])
    assert message in done.json["cases"][0]["message"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("targets", "target", "c.toml:2: 'target' is unknown here; did you mean 'targets'?"),
        ('["aie2p"]', '["aie3"]', "c.toml:2"),
        ("value = 3", 'value = "3"', "c.toml:7: 'value' must be a number"),
        ("value = 3", "value = 2.5", "c.toml:7: 'k' is int32, which cannot hold 2.5"),
        ('"out", count = 64', '"out"', "c.toml:6: 'y' is a buffer, so it needs a count"),
        ('"out", count = 64', '"out", count = 0', "c.toml:6"),
        ('"out", count = 64', '"out", count = 60000', "do not fit"),
        ('"out"', '"in"', "would judge no words"),
        ('"reference.cc"', '"nowhere.cc"', "c.toml:3: 'reference' names 'nowhere.cc'"),
        ('"reference.cc"', '""', "c.toml:3: 'reference' is empty"),
        ('reference = "reference.cc"', "", "c.toml:1: the contract has no 'reference'"),
        ('  { name = "n", role = "param", value = 64 },\n', "", "takes 4 arguments"),
        ("arg = [", "byte_offsets = { z = 2 }\narg = [", "c.toml:4: 'z' is unknown here"),
        ("arg = [", "tolerance = { ulp = 1 }\narg = [", "did you mean 'ulps'?"),
        ("arg = [", "arg = [[", "c.toml:"),
    ],
)
def test_a_bad_contract_gets_its_file_and_line(check, old, new, message):
    done = check("", "--junit", "j.xml", contract=CONTRACT.replace(old, new))
    assert (done.returncode, done.json, os.path.exists("j.xml")) == (2, None, False)
    assert message in done.text


def test_a_reference_with_other_parameters_is_shown_the_right_ones(check, write):
    write("reference.cc", REFERENCE.replace("const int64_t*", "const int16_t*"))
    done = check()
    assert done.returncode == 2
    assert "void reference(const int64_t* x, int64_t* y, int64_t k, int64_t n)" in done.text


def test_a_contract_from_windows_reads_the_same(check, write):
    clean = check()
    write("reference.cc", "\ufeff" + REFERENCE.replace("\n", "\r\n"))
    typed = CONTRACT.replace("aie2p", "NPU2").replace('"in"', '"In"').replace("\n", "\r\n")
    assert check(contract="\ufeff" + typed).json == clean.json


def test_paths_are_relative_to_the_contract(check, tilesim, monkeypatch):
    check()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert tilesim("check", "../c.toml").returncode == 0
