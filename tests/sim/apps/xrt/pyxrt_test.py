"""Each way in which a Python host can load a binary and run it."""

from pathlib import Path

import pytest
from container_support import AddDesign, full_elf, load_pdi, pdi, raw, xclbin
from xrt_support import run_host


def save(folder, design):
    Path(folder).mkdir()
    design.save(folder)


@pytest.mark.parametrize(("target", "name"), [("aie2", "npu1"), ("aie2p", "npu4")])
def test_each_kind_of_binary_runs_and_names_the_device(target, name):
    AddDesign(target).save()
    done = run_host("""
        binary = xrt.xclbin("final.xclbin")
        print([(one.get_name(), one.get_num_args()) for one in binary.get_kernels()])
        print(binary.get_uuid().to_string())
        x, y = synced(X), synced(0 * X)
        print(opened()(x, y, 0, 0).wait(), added(y))

        context = xrt.hw_context(device, binary)
        kernel = xrt.ext.kernel(context, xrt.module(xrt.elf("insts.elf")), "MLIR_AIE")
        kernel(3, None, 0, y, x).wait()
        print(added(x))

        run = xrt.run(xrt.ext.kernel(xrt.hw_context(device, xrt.elf("aie.elf")), "main:sequence"))
        run.set_arg(0, x), run.set_arg(1, y), run.start(), run.wait2()
        print(added(y), device.get_info(xrt.xrt_info_device.name))
    """)
    assert done.stdout.splitlines() == [
        "[('MLIR_AIE', 8)]",
        "00010203-0405-0607-0809-0a0b0c0d0e0f",
        "ert_cmd_state.ERT_CMD_STATE_COMPLETED [5]",
        "[10]",
        f"[15] RyzenAI-{name}",
    ]
    assert done.stderr == ""


def test_a_run_list_switches_between_the_kernels_of_an_xclbin():
    images = {name: pdi(AddDesign(constant=n).configuration()) for name, n in [("A", 1), ("B", 20)]}
    Path("two.xclbin").write_bytes(xclbin(images))
    done = run_host("""
        context = xrt.hw_context(device, "two.xclbin")
        stream = synced(open("insts.bin", "rb").read())
        buffers, runs = [synced(X) for _ in range(5)], xrt.runlist(context)
        for step, name in enumerate("ABBA"):
            run = xrt.run(xrt.kernel(context, name))
            for index, value in enumerate([3, stream, 0, *buffers[step : step + 2]]):
                run.set_arg(index, value)
            runs.add(run)
        runs.execute(), runs.wait()
        print(*map(added, buffers))
    """)
    assert (done.stdout, done.found) == ("[0] [1] [21] [41] [42]\n", [])


def test_the_sequences_of_a_full_elf_share_one_array():
    design = AddDesign()
    sequences = {"main:init": [load_pdi(0)], "main:step": design.sequence()}
    Path("aie.elf").write_bytes(full_elf(sequences, [pdi(design.configuration())]))
    done = run_host("""
        context, y = xrt.hw_context(device, xrt.elf("aie.elf")), synced(0 * X)
        xrt.ext.kernel(context, "main:init")().wait2()
        xrt.ext.kernel(context, "main:step")(synced(X), y).wait2()
        print(added(y))
    """)
    assert (done.stdout, done.found) == ("[5]\n", [])


def test_the_scratchpad_moves_a_descriptor():
    design = AddDesign()
    sequence = design.sequence()
    # Adds 4 times word 3 to the input's address.
    sequence.insert(2, raw(12 | 3 << 8, 4, 0x1D004))
    image = pdi(design.configuration())
    Path("aie.elf").write_bytes(full_elf({"main:sequence": [load_pdi(0), *sequence]}, [image]))
    host = """
        run = xrt.run(xrt.ext.kernel(xrt.hw_context(device, xrt.elf("aie.elf")), "main:sequence"))
        y, pad = synced(0 * X), run.get_ctrl_scratchpad_bo()
        run.set_arg(0, synced(np.arange(128, dtype=np.int32))), run.set_arg(1, y)
        words(pad)[3] = 10
        for _ in range(2):
            run.start(), run.wait2(), pad.sync(TO)
            print(added(y))
    """
    done = run_host(host, status=1)
    assert (done.stdout, done.found) == ("[5]\n[15]\n", [("missing-sync", "error")])


def test_a_hang_is_a_timeout_with_its_cause_and_the_context_recovers():
    save("starved", AddDesign(sent=40))
    host = """
        context = xrt.hw_context(device, "final.xclbin")
        kernel, y = xrt.kernel(context, "MLIR_AIE"), synced(0 * X)
        for folder in "starved", ".":
            run = kernel(3, synced(open(f"{folder}/insts.bin", "rb").read()), 0, synced(X), y)
            print(run.wait(1000).name, refusal(run.wait2))
        print(added(y))
    """
    done = run_host(host, status=1)
    assert done.stdout.splitlines() == [
        "ERT_CMD_STATE_TIMEOUT MLIR_AIE timed out (ERT_CMD_STATE_TIMEOUT)",
        "ERT_CMD_STATE_COMPLETED None",
        "[5]",
    ]
    assert "40 words" in done.stderr and "[deadlock]" in done.stderr
    [design] = done.report["designs"]
    assert len(design["dispatches"]) == 2 and design["report"]["stopped"]
    assert run_host(host, "--allow", "deadlock").found == []


def test_misuse_is_refused_by_name():
    save("first", AddDesign("aie2"))
    Path("cut.xclbin").write_bytes(Path("final.xclbin").read_bytes()[:600])
    cases = {
        "xrt.device(1)": "no device 1",
        "xrt.xclbin('none.xclbin')": "none.xclbin",
        "xrt.xclbin('insts.bin')": "not an xclbin",
        "xrt.xclbin('cut.xclbin')": "cut.xclbin",
        "xrt.elf('final.xclbin')": "neither a full ELF",
        "xrt.hw_context(device, xrt.elf('insts.elf'))": "goes in a module",
        "xrt.hw_context(device, xrt.uuid('f' * 32))": "register_xclbin",
        "xrt.hw_context(device, xrt.elf('first/aie.elf'))": "simulated device is npu2",
        "xrt.kernel(context, 'MLIR_AI')": "MLIR_AIE",
        "xrt.kernel(x, 'MLIR_AIE')": "does not take (bo, str)",
        "xrt.run().start()": "is empty",
        "xrt.run(kernel).start()": "buffer of instructions",
        "kernel(2, x, 0)": "opcode 2",
        "kernel(3, x, 256, x, x)": "instructions",
        "kernel(3, x, 0, *[x] * 6)": "no argument 8",
        "kernel(3, x, 0, xrt.bo(x, 8, 2))": "within a word",
        "xrt.bo(device, 0, xrt.bo.host_only, 0)": "not 0 bytes",
        "xrt.bo(x, 8, 252)": "8 bytes at offset 252",
        "x.write(X, 4)": "256 bytes at offset 4",
        "x.read(1, -1)": "cannot read",
        "x.sync(TO, 257, 0)": "cannot sync",
        "xrt.ext.bo(device, memoryview(x.map())[4:], 8)": "aligned",
        "device.load_xclbin('final.xclbin')": "register_xclbin",
        "device.get_info(xrt.xrt_info_device.thermal)": "not modelled",
    }
    start = "context = xrt.hw_context(device, 'final.xclbin')\n"
    start += "kernel, x = xrt.kernel(context, 'MLIR_AIE'), synced(X)\n"
    host = start + "".join(f"print(repr(refusal(lambda: {case})))\n" for case in cases)
    lines = run_host(host, "--device", "npu2").stdout.splitlines()
    pairs = zip(cases.items(), lines, strict=True)
    assert [(case, line) for (case, words), line in pairs if words not in line] == []


def test_a_dma_reaches_no_memory_but_its_buffers():
    done = run_host("print(opened()(synced(X), 0).wait().name)", status=1)
    assert (done.stdout, done.found) == ("ERT_CMD_STATE_ERROR\n", [("array-fault", "error")])
