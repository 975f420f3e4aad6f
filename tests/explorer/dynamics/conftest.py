import pytest

from explorer.pages.dynamics.lab import Lab, Shelf
from explorer.shell.worker import Worker


@pytest.fixture
def lab():
    """Its worker never starts, so commands are called directly and time moves only by `tick`."""
    return Lab(Worker(pytest.fail), "dipole", Shelf())
