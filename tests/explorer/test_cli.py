"""Starting the app."""

import socket
import subprocess
import sys

import pytest


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "explorer", *arguments], capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("arguments", [["--port", "70000"], ["--port", "x"], ["--colour"]])
def test_a_mistake_is_one_line(arguments):
    done = command(*arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = command("--port", str(port), "--no-browser")
    assert done.returncode == 2
    assert done.stderr.startswith(f"htm-explorer: Port {port} is in use")


def test_importing_the_library_or_asking_for_help_loads_nothing_heavy():
    program = "import sys, htm, explorer.cli; print({'numba', 'panel', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
