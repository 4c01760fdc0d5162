"""The class names inside descriptors and generic signatures (JVMS 4.7.9.1)."""

import re
from collections.abc import Callable
from typing import Final

_VARIABLE_OR_CLASS: Final = re.compile(r"T[^;]*|L([^;<]*)")
_TYPE_VARIABLE: Final = re.compile(r"(?:^|[<;()\[+*-])[BCDFIJSZ]*T")


def map_descriptor(descriptor: str, names: dict[str, str]) -> str:
    start = descriptor.find("L")
    if start < 0:
        return descriptor
    parts: list[str] = []
    done = 0
    while start >= 0:
        end = descriptor.index(";", start)
        name = descriptor[start + 1 : end]
        parts.append(descriptor[done : start + 1])
        parts.append(names.get(name, name))
        done = end
        start = descriptor.find("L", end)
    parts.append(descriptor[done:])
    return "".join(parts)


def map_name(name: str, names: dict[str, str]) -> str:
    return map_descriptor(name, names) if name.startswith("[") else names.get(name, name)


def map_signature(signature: str, rename: Callable[[str], str]) -> str | None:
    """The signature with every class renamed, or None if it is malformed, which the JVM tolerates."""
    try:
        return _map_signature(signature, rename)
    except (IndexError, ValueError):
        return None


def classes_in_signature(signature: str) -> list[str]:
    if "." not in signature and ":" not in signature:  # no inner class of a generic one, and no type parameter
        return [name for name in _VARIABLE_OR_CLASS.findall(signature) if name]
    found: list[str] = []

    def record(name: str) -> str:
        found.append(name)
        return name

    map_signature(signature, record)
    return found


def uses_variable(signature: str | None) -> bool:
    return _TYPE_VARIABLE.search(signature or "") is not None


def _map_signature(text: str, rename: Callable[[str], str]) -> str:
    parts: list[str] = []
    open_classes: list[tuple[str, int]] = []  # each class type being read, and where in `parts` it begins
    in_formals = text.startswith("<")
    at = 0
    while at < len(text):
        char = text[at]
        end = at + 1
        if in_formals and not open_classes and char != ">" and at > 0 and text[at - 1] in "<;" and char != ":":
            end = text.index(":", at)
            parts.append(text[at:end])
        elif char == "T":
            end = text.index(";", at) + 1
            parts.append(text[at:end])
        elif char == "L":
            end = _name_end(text, at)
            open_classes.append((text[at + 1 : end], len(parts)))
            parts.append("L" + rename(text[at + 1 : end]))
        elif char == ".":
            end = _name_end(text, at)
            outer, start = open_classes.pop()
            inner = f"{outer}${text[at + 1 : end]}"
            open_classes.append((inner, start))
            prefix, renamed = rename(outer) + "$", rename(inner)
            if renamed.startswith(prefix):
                parts.append("." + renamed[len(prefix) :])
            else:
                # The dotted form cannot name it any more, so the outer class's arguments go.
                del parts[start:]
                parts.append("L" + renamed)
        else:
            if char == ";":
                open_classes.pop()
            elif char == ">" and not open_classes:
                in_formals = False
            parts.append(char)
        at = end
    return "".join(parts)


def _name_end(text: str, at: int) -> int:
    at += 1
    while text[at] not in ";<.":
        at += 1
    return at
