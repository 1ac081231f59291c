"""pytest's --tilesim. Every run of pytest loads this, so it imports nothing until asked."""

from importlib.util import find_spec
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("tilesim", "IRON designs on a simulated NPU").addoption
    add("--tilesim", choices=["npu1", "npu2"], help="run IRON's designs on this simulated device")
    add("--tilesim-html", type=Path, metavar="DIR", help="write each test's page there")
    add("--tilesim-json", type=Path, metavar="DIR", help="write each test's report there")
    add("--tilesim-werror", action="store_true", help="make each warning an error")
    add("--tilesim-aiecc", action="store_true", help="run the binaries that Peano and aiecc build")
    add(
        "--tilesim-allow",
        action="append",
        default=[],
        metavar="ID",
        help="this finding is deliberate: leave it out",
    )
    add(
        "--tilesim-source",
        action="append",
        default=[],
        metavar="FILE",
        help="the source of an object that is built outside IRON",
    )


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py may use the device as it is imported, or be what puts mlir_aie on the path.
    if early_config.known_args_namespace.tilesim and find_spec("aie"):
        _start(early_config)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "tilesim_allow(*ids): these findings are deliberate")
    if config.getoption("tilesim"):
        _start(config)


def _start(config: pytest.Config) -> None:
    from tilesim.iron._plugin import Plugin

    if not config.pluginmanager.has_plugin("tilesim.iron"):
        config.pluginmanager.register(Plugin(config), "tilesim.iron")
