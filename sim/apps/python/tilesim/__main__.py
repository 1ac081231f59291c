"""The tilesim command, which the package carries."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "bin" / "tilesim", ["tilesim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
