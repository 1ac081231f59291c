from types import SimpleNamespace


def from_name(name, *, n_cols=1):
    return SimpleNamespace(arch=name)
