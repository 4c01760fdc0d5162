"""A run that is stopped, or runs out of room, leaves the earlier output and nothing else."""

import itertools
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from commandline import JARPRESS, environment
from jvm import write_jar
from robustness import shapes

from jarpress.support import atomic

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

PRESS = ["optimize", "app.jar", "--main", "Main", "-o", "small.jar"]
SIGNALS = {signal.SIGINT: 130, signal.SIGTERM: -signal.SIGTERM, signal.SIGHUP: -signal.SIGHUP}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def folder(tmp_path):
    """With the output of an earlier run, and the run's folder for temporary files."""
    write_jar(tmp_path / "app.jar", shapes.files_of(shapes.calls(3)))
    (tmp_path / "small.jar").write_bytes(b"earlier jar")
    (tmp_path / "small-mapping.txt").write_bytes(b"earlier mapping")
    (tmp_path / "tmp").mkdir()
    return tmp_path


def run(command, folder, prepare=lambda: None, stdout=subprocess.DEVNULL):
    def start():
        for number in SIGNALS:
            signal.signal(number, signal.SIG_DFL)  # background jobs ignore some
        prepare()

    variables = environment(TMPDIR=str(folder / "tmp"), PYTHONDONTWRITEBYTECODE="1")
    result = subprocess.run(
        command, cwd=folder, env=variables, preexec_fn=start, stdout=stdout, stderr=subprocess.PIPE, text=True
    )
    return result.returncode, [line for line in result.stderr.splitlines() if not line.endswith("...")]


def signalled_while_writing(number):
    """The signal comes when the jar is about to follow the mapping, and again at every step of the clean-up."""
    script = f"""
import signal, sys
from jarpress.cli.main import main

renames = []

def watch(event, arguments):
    if event == "os.rename" and ".jarpress-" in str(arguments[0]):
        renames.append(event)
    if event in ("os.rename", "os.remove") and len(renames) >= 2:
        signal.raise_signal({int(number)})

sys.addaudithook(watch)
main()
"""
    return [sys.executable, "-c", script, *PRESS]


@pytest.mark.parametrize("number", SIGNALS, ids=lambda number: number.name)
def test_a_signal_between_two_outputs(folder, number):
    before = contents(folder)
    assert run(signalled_while_writing(number), folder) == (SIGNALS[number], [])
    assert contents(folder) == before


def test_a_signal_that_the_caller_ignores(folder):
    ignore = partial(signal.signal, signal.SIGHUP, signal.SIG_IGN)
    assert run(signalled_while_writing(signal.SIGHUP), folder, ignore) == (0, [])
    assert (folder / "small.jar").read_bytes().startswith(b"PK")


def test_termination_during_a_check(folder):
    before = contents(folder)
    assert run([*JARPRESS, *PRESS, "--check", "test -f {} && kill $PPID && exec sleep 60"], folder) == (
        -signal.SIGTERM,
        [],
    )
    assert contents(folder) == before


@pytest.mark.parametrize(("flags", "place"), [([], "small.jar:"), (["--check", "true {}"], "A temporary file")])
def test_no_room(folder, flags, place):
    before = contents(folder)
    room_for_the_mapping = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (400, 400))
    status, [message] = run([*JARPRESS, *PRESS, *flags], folder, room_for_the_mapping)
    assert status == 1
    assert message.startswith(f"error: {place} cannot be written (File too large).")
    assert contents(folder) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_no_room_for_standard_output(folder):
    with Path("/dev/full").open("w") as full:
        result = run([*JARPRESS, *PRESS], folder, stdout=full)
    assert result == (1, ["error: <stdout>: cannot be written (No space left on device)."])


def test_an_interrupt_at_any_line_leaves_all_old_or_all_new(tmp_path):
    old, new = {"a": b"old", "b": b"old"}, {"a": b"new", "b": b"new", "sub": False, "sub/c": b"new"}
    for lines_allowed in itertools.count():
        folder = tmp_path / str(lines_allowed)
        folder.mkdir()
        for name, data in old.items():
            (folder / name).write_bytes(data)
        if completes_within(lines_allowed, {folder / name: data for name, data in new.items() if data}):
            break
        assert contents(folder) in (old, new), lines_allowed
    assert lines_allowed > 50


def completes_within(lines_allowed, files):
    lines = itertools.count()

    def interrupt(frame, event, _):
        if event == "line" and next(lines) == lines_allowed:
            raise KeyboardInterrupt
        return interrupt if frame.f_globals is vars(atomic) else None

    earlier = sys.gettrace()
    sys.settrace(interrupt)
    try:
        atomic.write_atomically(files)
    except KeyboardInterrupt:
        return False
    finally:
        sys.settrace(earlier)
    return True
