"""A buffer's two views, and the findings when a host does not join them."""

from pathlib import Path

import pytest
from container_support import AddDesign
from xrt_support import line_of, run_host

ERROR, WARNING = ("missing-sync", "error"), ("missing-sync", "warning")


def test_an_input_that_was_not_synced_is_stale():
    host = """
        x = xrt.bo(device, 256, xrt.bo.host_only, 0)
        y = synced(0 * X)
        words(x)[:] = X
        x.sync(TO, 64, 0)  # It counts elements, and not bytes.
        opened()(x, y).wait()
        y.sync(FROM)
        print(words(y)[14:18].tolist())
    """
    done = run_host(host, status=1)
    assert (done.stdout, done.found) == ("[19, 20, 5, 5]\n", [ERROR])
    assert f"host.py:{line_of(1)}: error:" in done.stderr
    assert "argument 3 of MLIR_AIE reads the old words, the first at byte 64" in done.stderr
    assert run_host(host, "--allow", "missing-sync").stdout == done.stdout
    assert run_host(host.replace(", 0)\n", ", 0)  # tilesim: allow missing-sync\n", 1)).found == []


def test_instructions_that_were_not_synced_fail_the_run():
    host = """
        stream = xrt.bo(device, 4096, xrt.bo.cacheable, 1)
        stream.write(open("insts.bin", "rb").read(), 0)
        run, y = opened(instructions=stream), synced(0 * X)
        print(run(synced(X), y).wait().name)
        stream.sync(TO)
        print(run(synced(X), y).wait().name, added(y))
    """
    done = run_host(host, status=1)
    assert done.stdout == "ERT_CMD_STATE_ERROR\nERT_CMD_STATE_COMPLETED [5]\n"
    assert done.found == [ERROR]


@pytest.mark.parametrize(
    ("ending", "found"),
    [
        ("run.wait(); print(y.read(4, 8)[0])", ERROR),
        ("y.sync(FROM); run.wait(); print(y.read(4, 8)[0])", ERROR),
        ("run.wait(); print(words(y)[2])", WARNING),
        ("y.sync(FROM); print(words(y)[2]); del y, run", WARNING),
    ],
)
def test_results_that_were_not_synced_back_are_stale(ending, found):
    host = "y = synced(0 * X + 99); run = opened()(synced(X), y)\n" + ending
    done = run_host(host, status=int(found == ERROR))
    assert (done.stdout, done.found) == ("99\n", [found])


def test_what_right_hosts_leave_unsynced_raises_nothing():
    done = run_host("""
        run, x = opened(), synced(np.tile(X, 2))
        between, y, unused = (xrt.ext.bo(device, 512) for _ in range(3))
        words(x)[64:] = words(between)[:] = words(y)[:] = words(unused)[:] = -1
        run(x, between, unused)
        run(between, y).wait()  # It is a wait for both.
        print(added(y), words(y)[64:].max())
        for _ in range(3):
            run(x, y).wait()  # Only timed.
    """)
    assert (done.stdout, done.stderr) == ("[10] -1\n", "")


def test_sub_buffers_share_their_parents_memory():
    done = run_host("""
        run, whole = opened(), synced(np.tile(X, 4))
        a, b, c, d = (xrt.bo(whole, 256, 256 * index) for index in range(4))
        first, second = run(a, b), run(b, d)
        first.wait(), whole.sync(FROM)  # The second is still under way.
        print((words(whole)[::64]).tolist())
        second.wait()
        print(added(xrt.bo(xrt.bo(whole, 512, 512), 256, 256)), d.address() - whole.address())
    """)
    assert (done.stdout, done.found) == ("[0, 5, 0, 0]\n[10] 768\n", [])


def test_a_sync_to_the_device_replaces_results_with_the_same_old_words():
    done = run_host("""
        import mmap
        memory = mmap.mmap(-1, 4096)
        run, both = opened(), xrt.ext.bo(device, memory, 256)
        for _ in range(3):
            memory[:256] = X.tobytes()
            both.sync(TO), run(both, both).wait()
        print(added(both), memory[4])
    """)
    assert (done.stdout, done.found) == ("[5] 6\n", [])


def test_results_that_the_sequence_does_not_wait_for_are_a_race():
    Path("hasty").mkdir()
    AddDesign(waits=False).save("hasty")
    done = run_host("y = synced(0 * X); opened('hasty')(synced(X), y).wait(); print(added(y))")
    assert (done.stdout, done.found) == ("[5]\n", [("data-race", "warning")])
