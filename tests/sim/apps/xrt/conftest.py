import pytest
from container_support import AddDesign


@pytest.fixture(autouse=True)
def adds_five(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    AddDesign().save()
