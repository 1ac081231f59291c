"""tilesim as the NPU of an installed mlir_aie. It stands in for Peano, aiecc and the runtime."""

from collections.abc import Sequence

from ..errors import BadRequest
from ..source import Source
from . import _seams
from ._seams import Unsupported
from ._session import Session

__all__ = ["Session", "Unsupported", "install"]

DEVICES = ("npu1", "npu2")

_session = Session()


def install(
    device: str | None = None,
    *,
    sources: Sequence[str | Source] = (),
    allow: Sequence[str] = (),
    werror: bool = False,
    timeline: bool = False,
    aiecc: bool = False,
) -> Session:
    """From now on, this process's IRON designs are built and run by tilesim.

    With no `device` it is whichever the script selects, or else npu2. `sources` are those of
    objects that are built outside IRON. A second call changes the settings, and clears the session.
    With `aiecc`, Peano and aiecc build the designs, and tilesim runs their machine code. That
    cannot change in a second call.
    """
    if device not in (None, *DEVICES):
        raise BadRequest(f"the device must be npu1 or npu2, not {device!r}")
    if aiecc and sources:
        raise BadRequest("aiecc links the objects themselves, and takes no sources for them")
    _session.start(device, sources, allow, werror, timeline)
    _seams.take_over(_session, aiecc)
    return _session
