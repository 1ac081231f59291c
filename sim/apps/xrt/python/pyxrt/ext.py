"""XRT's extensions: buffers with no group, and kernels whose instructions are in an ELF."""

from __future__ import annotations

from typing import Any

from . import _classes
from ._enums import buffer_access

access_mode = buffer_access
globals().update(access_mode.__members__)


class bo(_classes.bo):
    def __init__(self, owner: object, *arguments: Any) -> None:
        """Takes a size, after any memory of the host's own and before any mode of access."""
        *memory, size = (one for one in arguments if not isinstance(one, access_mode))
        self._allocate(owner, memory[0] if memory else None, size, self.host_only, 0)


class kernel(_classes.kernel):
    pass
