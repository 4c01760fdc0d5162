"""Assignability and joins of reference types, by the verifier's rules: any object passes for any interface."""

from typing import Final

from jarpress.model.descriptors import CLONEABLE, OBJECT, SERIALIZABLE, descriptor_of, name_of
from jarpress.program.hierarchy import Program

NO: Final = 0
YES: Final = 1
UNDECIDABLE: Final = 2

# The join of types that a missing class keeps us from relating. No class can have this name.
UNKNOWN: Final = ";"


def assignable(program: Program, name: str, target: str) -> int:
    while name.startswith("[") and target.startswith("[") and name != target:
        if len(name) == 2 or len(target) == 2:
            return NO
        name, target = name_of(name[1:]), name_of(target[1:])
    if name == target or target == OBJECT:
        return YES
    if name.startswith("["):
        return YES if target == CLONEABLE or target == SERIALIZABLE else NO
    if target.startswith("["):
        return UNDECIDABLE if name == UNKNOWN else NO
    wanted = program.find(target)
    if wanted is None or program.ancestry(wanted).missing:
        return UNDECIDABLE
    if wanted.is_interface():
        return YES
    cls = program.find(name)
    if cls is None or program.ancestry(cls).missing:
        return UNDECIDABLE
    return YES if program.inherits(cls, target) else NO


def join(program: Program, first: str, second: str) -> str:
    if first == second:
        return first
    if first == OBJECT or second == OBJECT:
        return OBJECT
    if first == UNKNOWN or second == UNKNOWN:
        return UNKNOWN
    if first.startswith("[") or second.startswith("["):
        if not (first.startswith("[") and second.startswith("[")) or len(first) == 2 or len(second) == 2:
            return OBJECT
        shared = 1
        while first[shared] == "[" and second[shared] == "[" and min(len(first), len(second)) > shared + 2:
            shared += 1
        element = join(program, name_of(first[shared:]), name_of(second[shared:]))
        return UNKNOWN if element == UNKNOWN else "[" * shared + descriptor_of(element)
    one, other = program.find(first), program.find(second)
    if one is None or other is None or program.ancestry(one).missing or program.ancestry(other).missing:
        return UNKNOWN
    for candidate in program.ancestry(one).chain:
        if not candidate.is_interface() and program.inherits(other, candidate.name):
            return candidate.name
    return OBJECT
