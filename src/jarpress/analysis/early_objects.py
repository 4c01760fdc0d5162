"""The classes that may have objects before their initialization has ended.

Another thread can run the methods of such an object at once, but has to wait for the class's static methods. And if the
initializer fails, the object goes on working while they throw. So no pass may add static methods for it to call,
or drop its uses of static members.
"""

from __future__ import annotations

from typing import Final, final

from jarpress.analysis.dispatch import Dispatch
from jarpress.analysis.usage import Usage
from jarpress.facts.knowledge import Knowledge
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, MethodDef

_MOST_METHODS: Final = 400


@final
class EarlyObjects:
    def __init__(self, dispatch: Dispatch, usage: Usage, knowledge: Knowledge) -> None:
        self._dispatch = dispatch
        self._usage = usage
        self._knowledge = knowledge
        self._made: dict[MethodDef, set[ClassDef] | None] = {}

    def may_exist(self, cls: ClassDef) -> bool:
        for initializer in self._dispatch.initializers(cls):
            if initializer not in self._knowledge.quiet_initializers:
                if initializer not in self._made:
                    self._made[initializer] = self._made_by(initializer)
                made = self._made[initializer]
                if made is None or cls in made:
                    return True
        return False

    def _made_by(self, initializer: MethodDef) -> set[ClassDef] | None:
        """With their supertypes. None if it reaches too much code to tell."""
        program = self._dispatch.program
        made: set[ClassDef] = set()
        seen = {initializer}
        pending = [initializer]
        while pending:
            method = pending.pop()
            code = method.code
            for index, operand in enumerate([] if code is None else code.operands):
                if code is not None and code.ops[index] == op.NEW and operand is not None:
                    cls = program.classes.get(operand.text)
                    made.update([] if cls is None else program.ancestry(cls).chain)
            callees = [each for each in self._usage.needs.get(method, {}) if each not in seen]
            seen.update(callees)
            pending += callees
            if len(seen) > _MOST_METHODS:
                return None
        return made
