"""--html, as Chromium draws it."""

import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import TreeBuilder

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
MARKUP = "</script><img src=x onerror=alert(1)><!-- &amp;"
KERNEL = f"""\ufeff// {MARKUP}\r
extern "C" void f(const int* __restrict x, int* __restrict y) {{\r
  for (int i = 0; i < 256; ++i) y[i] = x[i] + (FAULT);\r
}}\r
"""
CONTRACT = """source = "k.cc"
targets = ["aie2p"]
arg = [{ name = "x", role = "in", count = 256, file = "zeros.bin" },
       { name = "y", role = "out", count = 256, expected = "zeros.bin" }]
"""


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.tree.start(tag, dict(attrs))

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def drawn(probe=""):
    """The <main> of page.html. `probe` is a script to run after the page's own."""
    page = Path("page.html").resolve()
    page.write_text(f"{page.read_text()}<script>{probe}</script>")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={page.parent}/profile"]
    command = ["chromium", *flags, "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=200, check=True).stdout
    assert "<img" not in dom
    parser = Parser()
    parser.feed(dom[dom.index("<main>") : dom.index("</main>")] + "</main>")
    return parser.tree.close()


def text(node):
    return "".join(node.itertext())


def of_class(node, name):
    return [one for one in node.iter() if name in one.get("class", "").split()]


def rows(node):
    return [[text(cell) for cell in row] for row in node.iter("tr")]


def cycles_by_line(page):
    cells = [row for table in of_class(page, "source") for row in rows(table) if row[0]]
    return {int(row[2]): int(row[0].replace(",", "")) for row in cells}


def test_a_kernel_has_its_lines_schedule_and_memory(write, tilesim):
    write("<b>.cc", KERNEL.replace("FAULT", "1"))
    buffers = ["--arg", "in:zeros:256", "--arg", "out:y.npy:255,bank=2"]
    done = tilesim("run", "<b>.cc", "--target", "aie2p", *buffers, "--html", "page.html")
    assert done.returncode == 1
    page, profile = drawn(), done.json["profile"]

    assert f"{profile['cycles']:,}cycles, predicted" in text(page)
    first, _, loop, _ = of_class(page, "text")
    assert text(first) == f"// {MARKUP}"
    assert "out-of-bounds" in text(loop)
    assert "<b>.cc:3" in text(page)
    assert cycles_by_line(page) == {x["line"]: x["cycles"] for x in profile["lines"] if x["line"]}
    targets = {f"#{row.get('id')}" for row in page.iter("tr")}
    assert {link.get("href") for link in page.iter("a")} - {None} <= targets

    heading, *bundles = rows(of_class(page, "schedule")[0])
    assert bundles[-1][0].split(" to ")[-1] == str(profile["loops"][0]["ii"] - 1)
    assert heading[3].startswith("st ")
    assert any("store" in "".join(bundle[3:4]) for bundle in bundles)

    bank = of_class(page, "bank")[2]
    assert [text(region) for region in of_class(bank, "region")] == ["'y'"]
    [access] = of_class(bank, "access")
    assert float(re.match(r"left: ([\d.]+)%", access.get("style"))[1]) == pytest.approx(
        100 * 255 * 4 / 16384, abs=1e-3
    )


# Adds the indices of the map's red cells to the page.
READ_MAP = """{
  const pen = document.querySelector('canvas.words').getContext('2d');
  const is_red = at => pen.getImageData(at % 64 * 8, (at >> 6) * 8, 1, 1).data[1] < 150;
  document.querySelector('main').append(`red: ${[...Array(256).keys()].filter(is_red)}.`);
}"""


@pytest.mark.parametrize("command", [["check"], ["diff", "--baseline-sources", "base"]])
def test_the_map_marks_just_the_wrong_words(write, tilesim, command):
    write("k.cc", KERNEL.replace("FAULT", "i == 7 || i == 8 ? 1 : i == 200 ? 6 : 0"))
    write("base/k.cc", KERNEL.replace("FAULT", "0"))
    write("k.toml", CONTRACT)
    write("zeros.bin", "\0" * 1024)
    assert tilesim(*command, "k.toml", "--html", "page.html").returncode == 1
    page = drawn(READ_MAP)
    assert "red: 7,8,200." in text(page)
    assert cycles_by_line(page)[3] >= 256
    if command == ["check"]:
        counts = [row[:2] for row in rows(of_class(page, "histogram")[0])[1:]]
        assert counts == [["0", "253"], ["1", "2"], ["5 to 8", "1"]]


# Adds the cycles in which each track is busy to the page.
SUM_TRACKS = """for (const {name, spans} of data.tracks) {
  const busy = spans.filter(span => span[2] === 'busy').map(([begin, end]) => end - begin);
  document.querySelector('main').append(`[${name}: ${sum(busy)}]`);
}"""


def test_a_riscv_program_keeps_its_cycles_and_gains_a_timeline(write, tilesim):
    run = ["run", EXAMPLES / "ame/linear.c", "--target", "rv64-ame"]
    report = tilesim(*run, "--html", "page.html").json
    assert report == tilesim(*run).json
    page = drawn(SUM_TRACKS)
    assert "uncalibrated" in text(page)
    assert f"[MAC array: {report['timing']['array_busy_cycles']}]" in text(page)
    assert len(of_class(page, "track")) == 4
    assert cycles_by_line(page)


def test_a_design_has_a_track_for_each_core_and_channel(write, tilesim):
    sources = [EXAMPLES / f"designs/ping_pong.{kind}" for kind in ("mlir", "cc")]
    done = tilesim(
        "run", *sources, "--arg", "in:random", "--arg", "out:y.npy", "--html", "page.html"
    )
    page, actors = drawn(SUM_TRACKS), done.json["cores"] + done.json["channels"]
    assert len(of_class(page, "track")) == len(actors)
    for core in done.json["cores"]:
        assert f"[{core['name']}: {core['cycles']['busy']}]" in text(page)


def test_a_failed_build_replaces_the_page(write, tilesim):
    write("k.cc", f"#error {MARKUP}")
    assert tilesim("run", "k.cc", "--target", "aie2", "--html", "page.html").returncode == 3
    assert MARKUP in text(drawn())
    assert tilesim("run", "k.cc", "--target", "aie2", "--html", "-").returncode == 2
