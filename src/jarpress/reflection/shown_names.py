"""The names that show when the JDK turns a value into text, or hashes a member."""

from __future__ import annotations

from typing import Final, final

from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.static_types import is_collection
from jarpress.flow.texts import Slot, Text
from jarpress.flow.values import Value
from jarpress.jdk.reflection import Effect, Row
from jarpress.model import access as acc
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.descriptors import ENUM, OBJECT, RECORD
from jarpress.model.signatures import classes_in_signature
from jarpress.reflection.annotations import Annotations
from jarpress.reflection.loads import Loads
from jarpress.reflection.sites import Sites, program_class
from jarpress.shake import attribute_policy as attr
from jarpress.shake.roots import Cause

_SHOWN: Final = Cause("the program can turn it into text")
_IN_MESSAGE: Final = Cause("it can be named in an exception's message, and the program reads those")
_INHERITED: Final = Cause("the toString that it inherits from the JDK prints its name")
_HASHED: Final = Cause("the hash code of its reflected members depends on its name")
_TO_STRING: Final = "toString()Ljava/lang/String;"
# Their text has no class name, or one that may change.
_NAMELESS: Final = (
    *(OBJECT, ENUM, RECORD, "java/lang/Thread", "java/util/Date", "java/io/File", "java/net/Socket"),
    *("java/io/ByteArrayOutputStream", "java/io/StringWriter", "java/io/CharArrayWriter"),
)


@final
class ShownNames:
    """Keeps those names. If the rules are trusted, it leaves them to the rules."""

    def __init__(self, sites: Sites, loads: Loads, annotations: Annotations) -> None:
        self._sites = sites
        self._variables = sites.variables
        self._keeper = sites.keeper
        self._loads = loads
        self._annotations = annotations
        self._messages: list[tuple[MethodDef, Slot]] = []  # what the JDK puts into one when a method calls it
        self._hashed = sites.solver.new_sink(sites.values.new_filter("", v.MEMBER_KINDS, False, True))
        if sites.scope.widens:
            sites.apply(sites.variables.shown, "shown", self._show, sites.solver.nothing)
            sites.apply(sites.variables.in_read_messages, "in messages", self._show_in_message, sites.solver.nothing)
            sites.apply(self._hashed, "hashed", self._hash, sites.solver.nothing)

    def instantiated(self, cls: ClassDef) -> None:
        """Exceptions, events and their like get printed by the JDK too, as the cause of another or when uncaught."""
        chain = self._sites.program.ancestry(cls).chain if self._sites.scope.widens else []
        for parent in chain:
            if parent.is_library and parent.method(_TO_STRING) is not None:
                if not (parent.name in _NAMELESS or is_collection(parent)):
                    self._keeper.keep_name(_INHERITED, cls)
                return

    def add(self, call: Call, row: Row) -> None:
        sites, variables, node = self._sites, self._variables, call.node
        is_message = (
            node is not None
            and isinstance(call.result, Text)
            and sites.flow.messages.is_only_message(node, call.caller)
        )
        if row.effect is Effect.HASH:
            self.add_hashed(call, row.subject)
        elif row.effect is Effect.MESSAGE:
            self._messages.append((call.caller, call.operands[row.subject]))
        elif row.effect is Effect.READ_MESSAGE:
            if not is_message:
                variables.read_messages()
        else:
            for operand in call.operands:
                variables.turn_into_text(operand, is_message)
            for operand in [] if call.target.is_static() else call.operands[1:]:
                sites.solver.connect(operand, variables.formatted_by(call.target.owner.package()))

    def update(self) -> bool:
        """The usual keep rule for enums keeps a `valueOf` that nothing calls, so its message waits for a caller.
        Tells whether any message is new."""
        waiting, self._messages = self._messages, []
        for method, named in waiting:
            if method.name == "valueOf" and method not in self._sites.enqueuer.callers:
                self._messages.append((method, named))
            else:
                self._variables.show_in_message(named)
        return len(self._messages) < len(waiting)

    def add_hashed(self, call: Call, position: int) -> None:
        if position < len(call.operands) and self._sites.scope.widens:
            self._sites.solver.connect(call.operands[position], self._hashed)

    def _hash(self, value: Value) -> int:
        for member in value.members:
            self._keeper.keep_name(_HASHED, member.owner)
        return 0

    def _show(self, value: Value) -> int:
        """A class and an annotation print their names, and a member those in its signature."""
        sites, cls = self._sites, value.cls
        if value.kind == v.UNKNOWN_OBJECT:
            self._loads.widen(value, "its instances go where their type does not matter")
        elif cls is not None and value.kind == v.OBJECT and cls.has(acc.ANNOTATION):
            sites.solver.link(self._annotations.printed_with(cls), sites.variables.shown)
        elif cls is not None and value.kind == v.CLASS:
            self._keeper.keep_type_name(_SHOWN, cls)
        for named in self._named_by_members(value):
            self._keeper.keep_name(_SHOWN, named)
        return 0

    def _show_in_message(self, value: Value) -> int:
        """Only the application's own classes. Nobody who reads a message relies on the insides of a dependency."""
        cls = program_class(value)
        for named in [cls] if cls is not None and value.kind == v.CLASS else self._named_by_members(value):
            if self._sites.scope.is_users(named):
                self._keeper.keep_simple_name(_IN_MESSAGE, named)
        return 0

    def _named_by_members(self, value: Value) -> list[ClassDef]:
        classes = self._sites.program.classes
        names: list[str] = []
        for member in value.members:
            self._sites.policy.read.add(attr.EXCEPTIONS)
            names += [member.owner.name, *classes_in_signature(member.signature or member.descriptor)]
            names += member.exceptions if isinstance(member, MethodDef) else []
        return [classes[name] for name in dict.fromkeys(names) if name in classes]
