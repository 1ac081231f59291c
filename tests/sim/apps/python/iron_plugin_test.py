"""pytest --tilesim."""

import json
import re
from pathlib import Path

import pytest
import tomllib
from iron_support import FAKE, python, save

TESTS = """
    import pytest

    def test_right():
        assert run(adder(3)) == 3

    def test_raises():
        run(stuck())

    def test_catches():
        with pytest.raises(Exception):
            run(stuck())

    def test_skips():
        try:
            run(stuck())
        except Exception:
            pytest.skip()

    @pytest.mark.tilesim_allow("deadlock")
    def test_means_it():
        with pytest.raises(Exception, match="deadlock"):
            run(stuck())

    @pytest.mark.xfail(strict=True)
    def test_expects_it():
        run(stuck())

    def test_warns():
        ExternalFunction("step", text="#if UNSET\\n#endif\\n" + ADD, flags=["-DSTEP=1"])
        assert run(CompilableDesign(mlir()).compile()) == 1
"""


@pytest.fixture
def run_pytest(write):
    """pytest finds the plug-in as it would in a wheel."""
    project = tomllib.loads((Path(__file__).parents[4] / "pyproject.toml").read_text())["project"]
    [(name, module)] = project["entry-points"]["pytest11"].items()
    Path("site/tilesim-0.dist-info").mkdir(parents=True)
    write("site/tilesim-0.dist-info/METADATA", "Name: tilesim\nVersion: 0\n")
    write("site/tilesim-0.dist-info/entry_points.txt", f"[pytest11]\n{name} = {module}\n")

    def run(*arguments, path=(FAKE,), **settings):
        path = [*path, Path("site").absolute()]
        return python("-m", "pytest", "-rA", *arguments, path=path, **settings)

    return run


@pytest.mark.parametrize("workers", ["0", "2"])
def test_an_error_finding_fails_its_test_alone(run_pytest, workers):
    save("conftest.py", "import aie.utils; assert aie.utils.get_current_device().arch == 'npu2'")
    save("test_designs.py", TESTS)
    flags = ["--tilesim=npu2", "--tilesim-html=pages", "--tilesim-json=reports", "-n", workers]
    printed = run_pytest(*flags, status=1).stdout
    verdicts = re.findall(r"^([A-Z]+) test_designs.py::test_(\w+)", printed, re.M)
    assert {name: verdict for verdict, name in verdicts} == {
        **dict.fromkeys(["right", "means_it", "warns"], "PASSED"),
        **dict.fromkeys(["raises", "catches", "skips"], "FAILED"),
        "expects_it": "XFAIL",
    }
    assert re.search(r"UserWarning: 'UNSET' is not defined.*\[undefined-macro\]", printed)
    assert len(list(Path("pages").glob("test_designs.py-test_*.html"))) == 7
    [report] = Path("reports").glob("*test_right*.json")
    assert len(json.loads(report.read_text())["designs"]) == 1


def test_warnings_can_fail_too(run_pytest):
    save("test_designs.py", TESTS)
    flags = ["--tilesim=npu2", "--tilesim-werror", "-k", "warns"]
    run_pytest(*flags, status=1)
    run_pytest(*flags, "--tilesim-allow=undefined-macro")


def test_without_the_flag_nothing_is_imported(run_pytest, write):
    write(
        "test_plain.py",
        "import sys\ndef test():\n"
        "    assert 'pytest_tilesim' in sys.modules\n"
        "    assert not {'tilesim', 'aie', 'numpy'} & set(sys.modules)\n",
    )
    run_pytest()


def test_a_missing_mlir_aie_is_a_usage_error(run_pytest):
    assert "IRON is not installed" in run_pytest("--tilesim=npu2", path=[], status=4).stderr
