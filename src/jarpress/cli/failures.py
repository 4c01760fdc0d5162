"""How each kind of failure is reported, and its exit code. Typer itself exits with 2 for a usage error."""

import errno
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Final, NoReturn

from jarpress.cli.output import print_message
from jarpress.support.errors import CheckError, InternalError, JarpressError

BAD_INPUT: Final = 1
BUG: Final = 3
CHECK_FAILED: Final = 4
# As a shell reports SIGINT and SIGPIPE.
INTERRUPTED: Final = 130
BROKEN_PIPE: Final = 141

_NO_ROOM: Final = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Terminated(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Lets a run remove its temporary files before a signal ends it. A signal that we inherit as ignored stays so."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), _unwind)
    try:
        yield
    except _Terminated as end:
        signal.signal(end.number, signal.SIG_DFL)
        signal.raise_signal(end.number)


def _unwind(number: int, frame: FrameType | None) -> None:
    # A second signal, such as the one that a build tool passes on, must not cut the clean-up short.
    if not isinstance(sys.exception(), KeyboardInterrupt | _Terminated):
        raise KeyboardInterrupt if number == signal.SIGINT else _Terminated(number)


@contextmanager
def exit_on_failure() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # Python flushes both streams at exit, and would complain once more.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(BROKEN_PIPE)
    except InternalError as error:
        _report_bug(str(error))
    except JarpressError as error:
        print_message("error", str(error))
        sys.exit(CHECK_FAILED if isinstance(error, CheckError) else BAD_INPUT)
    except MemoryError:
        print_message("error", "Out of memory. Give the process more, or press fewer inputs at once.")
        sys.exit(BAD_INPUT)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            _report_full_disk(error)
        _report_bug(f"{type(error).__name__}: {error}")


def _report_full_disk(error: OSError) -> NoReturn:
    """Outputs report their own failures, so this one is of a temporary file."""
    place = error.filename or "A temporary file"
    print_message("error", f"{place} cannot be written ({error.strerror}). Make room, or set TMPDIR to another folder.")
    sys.exit(BAD_INPUT)


def _report_bug(description: str) -> NoReturn:
    if os.environ.get("JARPRESS_DEBUG"):
        traceback.print_exc()
    print_message(
        "error",
        f"{description}\nNo output was written: this is a bug in jarpress, not in your input. "
        "Please report it, with what the same command prints when JARPRESS_DEBUG=1 is set.",
    )
    sys.exit(BUG)
