"""Finds the classes that may be instantiated before their static initializer has finished.

Another thread can run the methods of such an object at once, but has to wait for the class's static methods. And if the
initializer fails, the object goes on working while they throw. So no pass may add static methods for it to call,
or drop its uses of static members.

A subclass that is initialized in that time stays usable if the initializer then fails, while its siblings do not. So it
can have such objects later, it cannot be merged with a sibling, and the code that initializes it must stay.
"""

import sys
from typing import Final, final

from jarpress.analysis.dispatch import Dispatch, Targets
from jarpress.analysis.handles import Handles
from jarpress.facts import effects as fx
from jarpress.facts import keep
from jarpress.facts.jdk_behaviour import library_summary
from jarpress.facts.program_facts import ProgramFacts
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, FieldDef, MethodDef
from jarpress.model.descriptors import OBJECT, STRING, class_in_descriptor
from jarpress.model.lambdas import lambda_of
from jarpress.model.mentions import parts_of
from jarpress.model.refs import HANDLE_OPCODES, Dynamic, FieldRef, Handle, MethodRef, Operand
from jarpress.program.resolution import resolve_field

_MOST_METHODS: Final = 400
# Library methods by these names may run any code of the program that is kept.
_REFLECTIVE: Final = ("invoke", "invokeExact", "invokeWithArguments", "newInstance", "forName", "readObject")


@final
class _Steps:
    """What one method does that can lead to a new object."""

    def __init__(self) -> None:
        self.made: list[ClassDef] = []
        self.initialized: list[ClassDef] = []  # by a static member
        self.calls: list[Targets] = []
        self.initializers: list[MethodDef] = []
        self.handles: list[Targets] = []  # they run only if unknown code calls them
        self.static_reads: set[ClassDef] = set()  # the owners of static fields from which it takes objects
        self.calls_unknown = False  # a lambda or a library, which may call back
        self.reflects = False


@final
class _Reach:
    """The sum of the steps of all methods that a search has reached. The sets include supertypes."""

    def __init__(self) -> None:
        self.made: set[ClassDef] = set()  # or a subclass is initialized, so that one can be made later
        self.initialized: set[ClassDef] = set()
        self.static_reads: set[ClassDef] = set()
        self.calls_unknown = False
        self.reflects = False
        self.is_cut_short = False


@final
class EarlyObjects:
    """Searches the code that static initializers can run, including what libraries and lambdas call back."""

    def __init__(self, dispatch: Dispatch, handles: Handles, program_facts: ProgramFacts) -> None:
        self._dispatch = dispatch
        self._program = dispatch.program
        self._handles = handles
        self._program_facts = program_facts
        self._steps: dict[MethodDef, _Steps] = {}
        self._opaque: dict[Targets, bool] = {}
        self._reaches: dict[MethodDef, _Reach] = {}
        self._overriders: dict[ClassDef, list[MethodDef]] = {}
        self._reach_of_callbacks: _Reach | None = None
        self._made_by_name: set[ClassDef] = set()  # any library may make them, or a subtype
        for cls in dispatch.instantiated:
            if not cls.is_library and not cls.is_interface() and not keep.may(cls, keep.ASSUME_USES_KNOWN):
                self._made_by_name.update(self._program.ancestry(cls).types.values())

    def may_exist(self, cls: ClassDef) -> bool:
        for initializer in self._dispatch.initializers(cls):
            if initializer not in self._program_facts.quiet_initializers and self._may_reach(initializer, cls, True):
                return True
        return False

    def may_outlive_supertype(self, cls: ClassDef) -> bool:
        """Whether the initializer of a supertype may initialize the class and then fail."""
        for initializer in self._dispatch.initializers(cls):
            if initializer.owner is not cls and self.may_fail(initializer) and self._may_reach(initializer, cls, False):
                return True
        return False

    def may_fail(self, initializer: MethodDef) -> bool:
        summary = self._program_facts.summaries.get(initializer)
        may_throw = summary is None or summary.effects & fx.THROWS != 0
        return may_throw and initializer not in self._program_facts.quiet_initializers

    def _may_reach(self, initializer: MethodDef, cls: ClassDef, needs_object: bool) -> bool:
        """Whether the initializer may instantiate the class or, unless `needs_object`, initialize it."""
        reach = self._reaches.get(initializer)
        if reach is None:
            reach = self._reaches[initializer] = self._search([initializer], _MOST_METHODS)
        if reach.is_cut_short or reach.reflects or cls in (reach.made if needs_object else reach.initialized):
            return True
        if not reach.calls_unknown:
            return False
        if cls in self._made_by_name:
            return True
        # Another class's static field may hold a callback that was made before the initializer started.
        shares_objects = any(owner is not initializer.owner for owner in reach.static_reads)
        if not shares_objects:
            return False
        callbacks = self._search_callbacks()
        return cls in (callbacks.made if needs_object else callbacks.initialized)

    def _search_callbacks(self) -> _Reach:
        if self._reach_of_callbacks is None:
            roots = [member for member in self._handles.members if isinstance(member, MethodDef)]
            for cls in self._dispatch.instantiated:
                roots += self._library_overriders(cls)
            self._reach_of_callbacks = self._search(roots, sys.maxsize)
        return self._reach_of_callbacks

    def _search(self, roots: list[MethodDef], most_methods: int) -> _Reach:
        reach = _Reach()
        seen: set[MethodDef] = set()
        seen_calls: set[Targets] = set()
        seen_made: set[ClassDef] = set()
        pending = roots.copy()
        callbacks: list[MethodDef] = []
        while pending and not reach.is_cut_short:
            method = pending.pop()
            if method not in seen and not method.owner.is_library:
                seen.add(method)
                steps = self._steps_of(method)
                pending += steps.initializers
                for targets in steps.calls:
                    if targets not in seen_calls:
                        seen_calls.add(targets)
                        pending += targets.methods
                for targets in steps.handles:
                    callbacks += targets.methods
                for cls in steps.made:
                    if cls not in seen_made:
                        seen_made.add(cls)
                        reach.made.update(self._program.ancestry(cls).types.values())
                        callbacks += self._library_overriders(cls)
                for cls in steps.made + steps.initialized:
                    if cls not in reach.initialized:
                        chain = self._program.ancestry(cls).chain
                        reach.initialized.update(chain)
                        reach.made.update(chain[1:])
                reach.static_reads.update(steps.static_reads)
                reach.calls_unknown = reach.calls_unknown or steps.calls_unknown
                reach.reflects = reach.reflects or steps.reflects
                reach.is_cut_short = len(seen) > most_methods
            if not pending and reach.calls_unknown:
                pending, callbacks = callbacks, []
        return reach

    def _library_overriders(self, cls: ClassDef) -> list[MethodDef]:
        """The methods through which a library can call an object of the class."""
        found = self._overriders.get(cls)
        if found is None:
            types = list(self._program.ancestry(cls).types.values())
            declaring = [ancestor for ancestor in types if ancestor.is_library]
            methods = [method for ancestor in types if not ancestor.is_library for method in ancestor.methods]
            found = self._overriders[cls] = [
                method
                for method in methods
                if method.is_virtual() and any(ancestor.method(method.key) is not None for ancestor in declaring)
            ]
        return found

    def _steps_of(self, method: MethodDef) -> _Steps:
        steps = self._steps.get(method)
        if steps is None:
            steps = self._steps[method] = _Steps()
            steps.reflects = method.has(acc.NATIVE)
            if method.is_static() or method.is_constructor():
                steps.initializers += self._dispatch.initializers(method.owner)  # if a handle is what calls it
                steps.initialized.append(method.owner)
            if method.is_constructor() and method in self._handles.members:
                steps.made.append(method.owner)
            code = method.code
            if code is not None:
                for index, operand in enumerate(code.operands):
                    if operand is not None:
                        self._add_step(steps, method, code.ops[index], operand)
        return steps

    def _add_step(self, steps: _Steps, method: MethodDef, opcode: int, operand: Operand) -> None:
        if isinstance(operand, MethodRef):
            targets = self._dispatch.targets(method.owner, opcode, operand, OBJECT, False)
            steps.calls.append(targets)
            if self._may_run_anything(targets):
                steps.calls_unknown = True
                steps.reflects = steps.reflects or _is_reflective(operand)
        elif isinstance(operand, FieldRef):
            field = resolve_field(self._program, operand) if opcode <= op.PUTSTATIC else None
            if field is not None:
                steps.initialized.append(field.owner)
                if field.owner is not method.owner:
                    steps.initializers += self._dispatch.initializers(field.owner)
                if opcode == op.GETSTATIC and _may_hold_callback(field):
                    steps.static_reads.add(field.owner)
        elif isinstance(operand, (Dynamic, Handle)):
            # Linking a lambda runs nothing. Any other call site may, as a concatenation calls `toString`.
            steps.calls_unknown = steps.calls_unknown or lambda_of(operand) is None
            for part in parts_of(operand):
                if isinstance(part, Handle) and isinstance(part.member, MethodRef):
                    kind = HANDLE_OPCODES[part.kind]
                    steps.handles.append(self._dispatch.targets(method.owner, kind, part.member, OBJECT, False))
                    steps.reflects = steps.reflects or _is_reflective(part.member)
        elif opcode == op.NEW and operand.text in self._program.classes:
            steps.made.append(self._program.classes[operand.text])
            steps.initializers += self._dispatch.initializers(steps.made[-1])

    def _may_run_anything(self, targets: Targets) -> bool:
        if not targets.is_complete:
            return True
        known = self._opaque.get(targets)
        if known is None:
            in_library = [target for target in targets.methods if target.owner.is_library]
            known = self._opaque[targets] = any(library_summary(other, False).effects == fx.ALL for other in in_library)
        return known


def _is_reflective(ref: MethodRef) -> bool:
    is_by_name = ref.name in _REFLECTIVE and ref.owner.startswith(("java/lang/", "java/io/"))
    return is_by_name or ref.owner == "java/util/ServiceLoader"


def _may_hold_callback(field: FieldDef) -> bool:
    return not field.owner.is_library and class_in_descriptor(field.descriptor) not in (None, STRING)
