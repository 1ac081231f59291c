"""What pytest does with --tilesim. Under xdist, each worker has its own."""

import hashlib
import re
import warnings
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ..errors import BadRequest
from . import Unsupported, _seams, install
from ._session import error_headlines


def _file_stem(test: str) -> str:
    """The digest tells apart tests whose names differ only in what a file's cannot hold."""
    digest = hashlib.sha256(test.encode()).hexdigest()[:6]
    return re.sub(r"[^\w.]+", "-", test, flags=re.ASCII).strip("-.")[-120:] + "-" + digest


class Plugin:
    def __init__(self, config: pytest.Config) -> None:
        self._flags = flags = config.known_args_namespace
        self._pages, self._reports = (
            folder and config.invocation_params.dir / folder
            for folder in (flags.tilesim_html, flags.tilesim_json)
        )
        try:
            self._session = install(
                flags.tilesim,
                sources=flags.tilesim_source,
                allow=flags.tilesim_allow,
                werror=flags.tilesim_werror,
                timeline=bool(self._pages),
                aiecc=flags.tilesim_aiecc,
            )
            for folder in filter(None, (self._pages, self._reports)):
                folder.mkdir(parents=True, exist_ok=True)
        except (BadRequest, Unsupported, OSError) as error:
            raise pytest.UsageError(f"--tilesim: {error}") from None
        self._errors_told = 0

    def pytest_report_header(self) -> list[str]:
        return list(filter(None, [f"tilesim: simulating {self._flags.tilesim}", _seams.caveat()]))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        marked = [one for marker in item.iter_markers("tilesim_allow") for one in marker.args]
        self._session.allow = [*self._flags.tilesim_allow, *marked]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        self._fail_on_errors(report)
        if report.when == "teardown":
            self._finish(item)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        self._fail_on_errors((yield).get_result())

    def _fail_on_errors(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        """Each has raised an exception already, but the test may have caught that."""
        errors = error_headlines(self._session.findings)
        new, self._errors_told = errors[self._errors_told :], len(errors)
        if new and not report.failed and not hasattr(report, "wasxfail"):
            report.outcome, report.longrepr = "failed", "\n".join(new)

    def _finish(self, item: pytest.Item) -> None:
        session, stem = self._session, _file_stem(item.nodeid)
        for one in session.findings:
            if one.severity == "warning":
                warning = UserWarning(f"{one.message} [{one.id}]")
                message = warnings.WarningMessage(warning, UserWarning, one.file, one.line)
                item.ihook.pytest_warning_recorded.call_historic(
                    kwargs={
                        "warning_message": message,
                        "when": "runtest",
                        "nodeid": item.nodeid,
                        "location": None,
                    }
                )
        if session.has_run and self._pages:
            Path(self._pages, f"{stem}.html").write_text(session.html(), "utf-8")
        if session.has_run and self._reports:
            Path(self._reports, f"{stem}.json").write_text(session.json(), "utf-8")
        session.clear()
        self._errors_told = 0
