"""Finds, in a large set of values, those whose class has a member of some name."""

from __future__ import annotations

from typing import final

from jarpress.flow import values as v
from jarpress.flow.values import Value, Values
from jarpress.model.definitions import ClassDef
from jarpress.program.hierarchy import Program


@final
class MemberIndex:
    """A class is indexed when it is first seen. Without this, each name would cost a search of all classes."""

    def __init__(self, program: Program, values: Values) -> None:
        self._program = program
        self._values = values
        self._indexed = 0
        self._holders: dict[str, list[ClassDef]] = {}  # by the name of a member
        self._heirs: dict[ClassDef, list[Value]] = {}

    def having(self, names: frozenset[str], bits: int) -> list[Value]:
        """Whether declared or inherited. They come in the order of their numbers."""
        for value in self._values.listed(bits ^ bits & self._indexed):
            if value.cls is not None and value.kind <= v.CLASS:
                self._add(value, value.cls)
        self._indexed |= bits
        holders = {holder for name in names for holder in self._holders.get(name, [])}
        heirs = self._values.set_of([heir for holder in holders for heir in self._heirs[holder]])
        return self._values.listed(bits & heirs)

    def _add(self, value: Value, cls: ClassDef) -> None:
        for holder in self._program.ancestry(cls).types.values():
            if holder not in self._heirs:
                self._heirs[holder] = []
                for name in {member.name for member in holder.members()}:
                    self._holders.setdefault(name, []).append(holder)
            self._heirs[holder].append(value)
