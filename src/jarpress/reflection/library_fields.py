"""The names that a `Field` of a library's class can have, as when a copier looks for its namesake in another class."""

from __future__ import annotations

from typing import final

from jarpress.flow.texts import Texts
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef
from jarpress.program.hierarchy import Program


@final
class LibraryFields:
    """The flow has one value for all such fields. `names` are those of the classes that the program calls or lists."""

    def __init__(self, program: Program, texts: Texts) -> None:
        self.names = texts.new()
        self._program = program
        self._texts = texts
        self._added: set[ClassDef] = set()

    def add(self, cls: ClassDef) -> None:
        """The JDK's classes have the fields of their API, and those of a `--lib` jar all of theirs."""
        for holder in [] if cls in self._added else self._program.ancestry(cls).types.values():
            if holder not in self._added:
                self._added.add(holder)
                fields = [
                    field for field in holder.fields if holder.is_foreign or field.has(acc.PUBLIC | acc.PROTECTED)
                ]
                self._texts.add(self.names, [field.name for field in fields])
