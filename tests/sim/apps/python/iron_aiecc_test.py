"""The switch that leaves IRON's toolchain alone. The fake aiecc gives a binary that adds 5."""

from pathlib import Path

import pytest
from container_support import AddDesign
from iron_support import python, run_script, save


@pytest.fixture(autouse=True)
def binaries(working_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("FAKE_BINARIES", str(tmp_path / "built"))
    Path("built").mkdir()
    AddDesign(count=16).save("built")


def test_a_script_runs_what_aiecc_has_built_in_irons_own_cache():
    script = """
        from aie.utils.npukernel import NPUKernel
        whole = NPUKernel(None, None, "main:sequence")
        whole.elf_path = "built/aie.elf"
        print(run(adder(1)), run(whole))
    """
    assert run_script(script).stdout == "1 5\n"
    assert not list(Path("npu_cache").glob("*/final.xclbin"))
    assert run_script(script, "--aiecc").stdout == "5 5\n"
    assert list(Path("npu_cache").glob("*/final.xclbin"))
    assert "for npu2" in run_script(script, "--aiecc", "--device", "npu1", status=1).stderr


def test_a_hang_of_the_binary_fails_its_test():
    save("test_add.py", "def test_add(): assert run(adder(1)) == 5")
    command = ["-m", "pytest", "-p", "pytest_tilesim", "--tilesim=npu2", "--tilesim-aiecc"]
    python(*command)
    AddDesign(count=16, releases_output=False).save("built")
    assert "[deadlock]" in python(*command, status=1).stdout
