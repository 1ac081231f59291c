"""A fake of the seams of mlir_aie that tilesim.iron uses. Its designs are MLIR text.

FAKE_AIE chooses a version: `early`, `late`, or `alien`, which lacks a seam.
"""

import os

__version__ = os.environ.get("FAKE_AIE", "early")
