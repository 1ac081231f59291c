"""Prints a design for C = A B on all 32 cores of npu2, from int8 to int32.

    python3 matmul.py [M K] > matmul.mlir
    tilesim run matmul.mlir matmul.cc --arg in:random --arg in:random --arg out:c.npy

A is M x K, and B is K x 512. Both are 512 by default; M is a multiple of 256, and K of 64.
Each row of cores shares its tiles of A, and each column its tiles of B. A column's memory tile
joins its four tiles of C. The memory tiles also turn rows into 8 x 8 blocks, and back.
"""

import sys

ROWS, COLUMNS, TILE = 4, 8, 64
M, K = map(int, sys.argv[1:] or (512, 512))
N = COLUMNS * TILE
BAND = ROWS * TILE  # The rows of C that one pass makes.
PASSES, STEPS = M // BAND, K // TILE

IN, OUT = f"memref<{TILE}x{TILE}xi8>", f"memref<{TILE}x{TILE}xi32>"
HOST = {"a": f"memref<{M}x{K}xi8>", "b": f"memref<{K}x{N}xi8>", "c": f"memref<{M}x{N}xi32>"}
BLOCKS = (
    "dimensionsToStream [<size = 8, stride = 512>, <size = 8, stride = 8>, "
    "<size = 8, stride = 64>, <size = 8, stride = 1>]"
)


def fifo(name: str, source: str, ends: list[str], kind: str) -> None:
    print(f"  aie.objectfifo @{name}({source}, {{{', '.join(ends)}}}, 2 : i32)", end="")
    print(f" : !aie.objectfifo<{kind}>")


def feed(name: str, column: int, cores: list[str]) -> None:
    fifo(f"{name}_in", f"%tile_{column}_0", [f"%tile_{column}_1"], IN)
    fifo(name, f"%tile_{column}_1 {BLOCKS}", cores, IN)
    print(f"  aie.objectfifo.link [@{name}_in] -> [@{name}] ([] [])")


def drain(column: int) -> None:
    for row in range(ROWS):
        fifo(f"c{column}_{row}", f"%tile_{column}_{row + 2}", [f"%tile_{column}_1"], OUT)
    band = f"memref<{BAND}x{TILE}xi32>"
    fifo(f"c{column}", f"%tile_{column}_1 {BLOCKS}", [f"%tile_{column}_0"], band)
    parts = ", ".join(f"@c{column}_{row}" for row in range(ROWS))
    offsets = [row * TILE * TILE for row in range(ROWS)]
    print(f"  aie.objectfifo.link [{parts}] -> [@c{column}] ({offsets} [])")


def acquire(value: str, name: str, port: str, kind: str) -> str:
    return f"%{value} = aie.objectfifo.acquire @{name}({port}, 1) : {kind}"


def core(column: int, row: int) -> None:
    print(f"""  aie.core(%tile_{column}_{row + 2}) {{
    affine.for %pass = 0 to {PASSES} {{
      {acquire("c", f"c{column}_{row}", "Produce", OUT)}
      func.call @clear_tile(%c) : ({OUT}) -> ()
      affine.for %k = 0 to {STEPS} {{
      {acquire("a", f"a{row}", "Consume", IN)}
      {acquire("b", f"b{column}", "Consume", IN)}
      func.call @add_product(%a, %b, %c) : ({IN}, {IN}, {OUT}) -> ()
      aie.objectfifo.release @a{row}(Consume, 1)
      aie.objectfifo.release @b{column}(Consume, 1)
      }}
      aie.objectfifo.release @c{column}_{row}(Produce, 1)
    }}
    aie.end
  }}""")


def copy(matrix: str, index: int, offset: int, sizes: list[int], strides: list[int]) -> None:
    name, kind = f"c{index}" if matrix == "c" else f"{matrix}{index}_in", HOST[matrix]
    print(f"    aiex.npu.dma_memcpy_nd(%{matrix}[0, 0, 0, {offset}]{sizes}{strides})", end="")
    print(f" {{id = {'abc'.index(matrix)} : i64, metadata = @{name}}} : {kind}")


def sequence() -> None:
    print(f"  aie.runtime_sequence(%a: {HOST['a']}, %b: {HOST['b']}, %c: {HOST['c']}) {{")
    tiles = [PASSES, STEPS, TILE, TILE]
    for row in range(ROWS):
        copy("a", row, row * TILE * K, tiles, [BAND * K, TILE, K, 1])
    for column in range(COLUMNS):
        copy("b", column, column * TILE, tiles, [0, TILE * N, N, 1])
        copy("c", column, column * TILE, [1, PASSES, BAND, TILE], [0, BAND * N, N, 1])
    for column in range(COLUMNS):
        print(f"    aiex.npu.dma_wait {{symbol = @c{column}}}")
    print("  }")


def main() -> None:
    print("aie.device(npu2) {")
    print(f"  func.func private @clear_tile({OUT})")
    print(f"  func.func private @add_product({IN}, {IN}, {OUT})")
    for column in range(COLUMNS):
        for row in range(ROWS + 2):
            print(f"  %tile_{column}_{row} = aie.tile({column}, {row})")
    for row in range(ROWS):
        feed(f"a{row}", row, [f"%tile_{column}_{row + 2}" for column in range(COLUMNS)])
    for column in range(COLUMNS):
        feed(f"b{column}", column, [f"%tile_{column}_{row + 2}" for row in range(ROWS)])
        drain(column)
        for row in range(ROWS):
            core(column, row)
    sequence()
    print("}")


if __name__ == "__main__":
    main()
