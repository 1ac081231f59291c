"""Calls into libtilesim_xrt, which chooses among overloads and does all the work."""

from __future__ import annotations

import ctypes
import operator
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

_NONE, _NUMBER, _TEXT, _OBJECT, _FAILURE, _MISMATCH = range(6)

if "TILESIM_XRT_LIBRARY" not in os.environ:
    raise ImportError("this is tilesim's pyxrt: start the program with `tilesim exec -- ...`")
_call = ctypes.CDLL(os.environ["TILESIM_XRT_LIBRARY"]).tilesim_pyxrt_call
_call.restype = None


class _Value(ctypes.Structure):
    _fields_ = (("kind", ctypes.c_int64), ("size", ctypes.c_int64), ("pointer", ctypes.c_void_p))


class _Object:
    """Owns one C++ object."""

    def __init__(self, pointer: int) -> None:
        self.pointer = pointer

    def __del__(self) -> None:
        with suppress(Exception):  # As Python shuts down, this module may be gone already.
            call("release", self.pointer)

    def __reduce__(self) -> str:
        raise TypeError("an XRT object cannot be pickled or copied")


_Kind = TypeVar("_Kind", bound="Handle")


class Handle:
    """It is empty if it is made with no arguments."""

    _object: _Object | None = None

    def __init__(self, *arguments: object) -> None:
        if arguments:
            self._object = call(self._name, *arguments)

    def __init_subclass__(cls) -> None:
        if Handle in cls.__bases__:
            cls._name = cls.__name__

    _name: str

    @classmethod
    def _of(cls: type[_Kind], owned: _Object) -> _Kind:
        handle = cls.__new__(cls)
        handle._object = owned
        return handle

    def _call(self, method: str, *arguments: object) -> Any:
        return call(f"{self._name}.{method}", self, *arguments)


def _to_value(argument: Any, texts: list[bytes]) -> _Value:
    if isinstance(argument, Handle):
        if argument._object is None:
            raise RuntimeError(f"this pyxrt.{argument._name} is empty")
        return _Value(_OBJECT, 0, argument._object.pointer)
    if isinstance(argument, (str, os.PathLike)):
        texts.append(os.fsencode(argument))
        return _Value(
            _TEXT, len(texts[-1]), ctypes.cast(ctypes.c_char_p(texts[-1]), ctypes.c_void_p)
        )
    try:
        return _Value(_NUMBER, operator.index(argument))
    except TypeError:
        return _Value(_NONE)


def call(name: str, *arguments: object) -> Any:
    texts: list[bytes] = []
    values = (_Value * len(arguments))(*(_to_value(one, texts) for one in arguments))
    result = _Value()
    _call(name.encode(), values, ctypes.c_size_t(len(values)), ctypes.byref(result))
    if result.kind == _MISMATCH:
        types = ", ".join(type(one).__name__ for one in arguments)
        raise TypeError(f"pyxrt.{name} does not take ({types})")
    if result.kind in (_TEXT, _FAILURE):
        text = os.fsdecode(ctypes.string_at(result.pointer, result.size))
        if result.kind == _FAILURE:
            raise RuntimeError(text)
        return text
    if result.kind == _OBJECT:
        return _Object(result.pointer)
    return result.size if result.kind == _NUMBER else None


def call_interruptibly(name: str, *arguments: object) -> None:
    """Python heeds Ctrl-C only between its own instructions, so the work gets another thread."""
    if threading.current_thread() is not threading.main_thread():
        call(name, *arguments)
        return
    failures: list[Exception] = []
    done = threading.Event()

    def work() -> None:
        try:
            call("heed_interrupts")
            call(name, *arguments)
        except Exception as error:
            failures.append(error)
        finally:
            done.set()

    call("interrupt", False)
    threading.Thread(target=work).start()
    try:
        done.wait()
    finally:
        call("interrupt", True)
        done.wait()
    if failures:
        raise failures.pop()


class _View(ctypes.Structure):
    """Python's Py_buffer."""

    _fields_ = (
        ("address", ctypes.c_size_t),
        ("owner", ctypes.c_void_p),
        ("size", ctypes.c_ssize_t),
        ("rest", ctypes.c_void_p * 7),
    )


_ANY_CONTIGUOUS = 0x98


@contextmanager
def bytes_of(data: object) -> Iterator[tuple[int, int]]:
    """Their address and their count. ctypes itself gives these only of what can be written."""
    view = _View()
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(data), ctypes.byref(view), _ANY_CONTIGUOUS)
    try:
        yield view.address, view.size
    finally:
        ctypes.pythonapi.PyBuffer_Release(ctypes.byref(view))
