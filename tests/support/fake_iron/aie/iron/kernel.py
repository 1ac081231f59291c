from typing import ClassVar


class ExternalFunction:
    _instances: ClassVar = []

    def __init__(self, name, file=None, text=None, folders=(), flags=(), prefix=None):
        self._original_name, self._source_file, self._source_string = name, file, text
        self._include_dirs, self._compile_flags, self._symbol_prefix = folders, flags, prefix
        self.object_file_name = f"{prefix or name}.o"
        self._instances.append(self)

    def resolve(self):
        pass
