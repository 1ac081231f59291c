"""Runs a few lines of assembly on one core."""

import numpy as np

TARGETS = ["aie2", "aie2p"]

# `wait N` is N nops.
MACROS = ".macro wait n\n.rept \\n\nnop\n.endr\n.endm\n"
RETURN = "ret lr\nwait 5\n"
OTHER_SLOTS = "nopb; nops; nopx; nopm; nopv"


def function(body, name="f"):
    return f".p2align 4\n.globl {name}\n{name}:\n{body}\n{RETURN}"


def run_code(tilesim, write, target, body, words=(0,), results=1, findings=(), extra=()):
    """The body finds the words at p0, and room for its results at p1. They are the answer's `y`."""
    write("k.s", MACROS + function(body))
    np.save("x.npy", np.array(words, np.int64).astype(np.uint32))
    np.save("y.npy", np.zeros(results, np.uint32))
    arguments = ["--arg", "in:x.npy,bank=1", "--arg", "inout:y.npy:z.npy,bank=2", *extra]
    done = tilesim("run", "k.s", "--target", target, "--entry", "f", *arguments)
    assert done.returncode < 2, done.text
    done.findings = done.json["findings"]
    if findings is not None:
        assert [finding["id"] for finding in done.findings] == list(findings), done.findings
    done.y = [] if done.json["stopped"] else np.load("z.npy").tolist()
    return done


def emit(*registers):
    """Stores scalars as the next results."""
    return "".join(f"st {register}, [p1], #4\n" for register in registers)


def hardware_loop(trips, first, last="nopa", name="1"):
    """Its last bundle is one instruction of the lda slot."""
    setup = f"movxm ls, #.Lfirst{name}\nmovxm le, #.Llast{name}\nmovxm lc, #{trips}\n"
    gap = f"nopa; {OTHER_SLOTS}\n" * 5
    end = f".p2align 4\n.Llast{name}: {last}; {OTHER_SLOTS}\n"
    return f"{setup}.p2align 4\n{gap}.Lfirst{name}:\n{first}\n{end}"
