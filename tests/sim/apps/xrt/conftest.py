import pytest
from container_support import AddDesign


@pytest.fixture(autouse=True)
def adds_five(working_folder):
    AddDesign().save()
