"""Stack traces as loggers write them and as people paste them."""

import json
import subprocess
from pathlib import Path

import pytest
from commandline import JARPRESS, environment, jarpress

from jarpress.mapping.reader import read_mapping
from jarpress.mapping.retrace import retrace

MAPPING_FILE = Path(__file__).with_name("sample_v1.txt")
MAPPING = read_mapping(MAPPING_FILE)
SHOWN = """Exception in thread "main" java.lang.RuntimeException: b: thé
\tat a.a(SourceFile:1)
\tat a.a(SourceFile:4)
Caused by: b: thé
\tat a.a(SourceFile:3)
\t... 2 more"""
RESTORED = """Exception in thread "main" java.lang.RuntimeException: shop.SoldOut: thé
\tat shop.Cart.add(Cart.java:20)
\tat shop.Price.cents(Money.kt:7)
\tat shop.Cart.add(Cart.java:23)
Caused by: shop.SoldOut: thé
\tat shop.Cart.add(Cart.java:22)
\t... 3 more"""


def prefixed(prefix, indent="\t"):
    return lambda text: "\n".join(prefix + line for line in text.replace("\t", indent).split("\n"))


FORMS = {
    "no indent": prefixed("", ""),
    "no-break spaces": lambda text: text.replace("\tat ", "\xa0 \xa0 at\xa0"),
    "quoted in a mail": prefixed("> ", ""),
    "time stamps": prefixed("2025-03-01T10:00:00.123Z ", ""),
    "docker compose": prefixed("web-1  | "),
    "journal": prefixed("Mar 01 10:00:00 host java[412]: ", "        "),
    "syslog": prefixed("Mar  1 10:00:00 host app: ", "#011"),
    "syslog in one line": lambda text: "app: " + text.replace("\n", "#012").replace("\t", "#011"),
    "maven": lambda text: text.replace("\t", "    ").replace("(", " ("),
    "junit console": lambda text: text.replace("\tat ", "       "),
    "suffix in parentheses": lambda text: text.replace(")", ") ~[app (1).jar:?]"),
    "trailing spaces": lambda text: text.replace(")\n", ")  \r\n"),
    "json": lambda text: json.dumps({"level": "ERROR", "stack_trace": text, "a": "b"}),
    "json in utf-8": lambda text: "10:00 " + json.dumps({"error": text.replace("\n", "\r\n")}, ensure_ascii=False),
    "line ends lost": lambda text: " ".join(text.split()),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_trace_is_restored_in_the_form_that_it_has(form):
    assert retrace(MAPPING, form(SHOWN)) == form(RESTORED)


def test_empty_lines_do_not_end_a_trace():
    assert retrace(MAPPING, SHOWN.replace("\n", "\r\r\n")).split() == RESTORED.split()


def test_no_break_spaces_may_be_everywhere():
    assert retrace(MAPPING, SHOWN.replace(" ", "\xa0")).split() == RESTORED.split()


def test_an_empty_mapping_does_not_pass_for_a_real_one(tmp_path):
    (tmp_path / "empty.txt").touch()
    result = jarpress("retrace", tmp_path / "empty.txt", stdin=SHOWN)
    assert result.stdout == SHOWN and "names no class" in result.stderr


def test_colours_do_not_hide_a_frame():
    shown = "\x1b[31mplain\x1b[m\n    \x1b[1mat\x1b[m a.a (\x1b[1mSourceFile:1\x1b[m)"
    restored = retrace(MAPPING, shown)
    assert restored.startswith("\x1b[31mplain\x1b[m\n    at shop.Cart.add (Cart.java:20)")
    assert restored.endswith("\x1b[m")


@pytest.mark.parametrize(
    "text", [r'{"a": "x\n\tat java.A.b(A.java:1) \/"}', r'"cut\n\tat a.a(Sou', "    a.a(1)", "see a.a(SourceFile:1)"]
)
def test_look_alikes_are_unchanged(text):
    assert retrace(MAPPING, text) == text


def test_a_log_that_powershell_saved():
    def run(data):
        return subprocess.run([*JARPRESS, "retrace", MAPPING_FILE], input=data, capture_output=True, env=environment())

    assert run(SHOWN.encode("utf-16")).stdout == RESTORED.encode()
    damaged = run(SHOWN.encode("utf-16")[:-1])
    assert (damaged.returncode, b"UTF-16 is damaged" in damaged.stderr) == (1, True)
