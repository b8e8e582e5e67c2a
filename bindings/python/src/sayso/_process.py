"""The life of the `sayso serve` process."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence

from ._errors import SaysoError

NEEDS = "Sayso needs Node 20.19 or later, and `sayso` on PATH or Host(command=['node', '…/cli.js'])."
EXIT_SECONDS = 5


def start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    program, *arguments = command
    try:
        # In a session of its own, Ctrl-C cancels the request and spares the host. `which` finds sayso.cmd on Windows.
        return subprocess.Popen(
            [shutil.which(program) or program, *arguments, "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
    except OSError as error:
        raise SaysoError("runtime", f"Could not start {program!r}: {error.strerror}. {NEEDS}") from error


def stop(process: subprocess.Popen[bytes], patience: float) -> None:
    """Closes its input, which asks it to end. If it will not, kills it with whatever it started."""
    assert process.stdin
    process.stdin.close()
    try:
        process.wait(patience)
    except subprocess.TimeoutExpired:
        if sys.platform == "win32":
            process.kill()
        else:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def describe_end(process: subprocess.Popen[bytes]) -> str:
    status = process.returncode
    return f"signal {-status}" if status < 0 else f"exit status {status}"
