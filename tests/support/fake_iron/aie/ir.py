import contextlib
import re
from types import SimpleNamespace

_globals = SimpleNamespace(register_traceback_file_exclusion=lambda path: None)


def loc_tracebacks(max_depth):
    return contextlib.nullcontext()


class MLIRError(Exception):
    pass


class Context(contextlib.AbstractContextManager):
    current = True

    def enable_multithreading(self, enable):
        pass

    def __exit__(self, *error):
        pass


class Location:
    @staticmethod
    def file(name, line, column):
        return f'loc("{name}":{line}:{column})'


class Module:
    def __init__(self, text):
        self.text, self.operation = text, self

    @classmethod
    def parse(cls, text):
        return cls(text)

    def get_asm(self, enable_debug_info=False):
        return self.text if enable_debug_info else re.sub(r" loc\(.*?\)", "", self.text)

    def __str__(self):
        return self.get_asm()
