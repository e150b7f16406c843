import signal

import pytest


@pytest.fixture
def ctrl_c():
    """Makes SIGINT raise KeyboardInterrupt, which it does not in a job that was started in the background."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)
