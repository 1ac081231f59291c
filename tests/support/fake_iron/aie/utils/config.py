import os


def root_path():
    return os.path.abspath("install")
