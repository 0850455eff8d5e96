"""Ends another program and its children, even if this process is killed before it can.

The file also runs alone, as the guardian, so it imports only the standard library.
"""

import contextlib
import os
import signal
import subprocess
import sys
import time

SECONDS_TO_EXIT = 1.0  # that a program gets to end by itself, once its input has closed


def guardian_command(leader: int) -> list[str]:
    """A process that kills `leader` once its own input closes, as it does when its parent dies."""
    return [sys.executable, "-I", "-S", __file__, str(leader)]


def kill_with_children(leader: int) -> None:
    """`leader` must have been started in a session of its own.

    psutil would do for both systems, but it cannot find the children of a program that has crashed.
    """
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/f", "/t", "/pid", str(leader)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    time.sleep(SECONDS_TO_EXIT)
    kill_with_children(int(sys.argv[1]))
