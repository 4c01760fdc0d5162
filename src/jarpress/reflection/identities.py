"""Finds the objects whose class the program can tell from another, so that merging must leave it a class of its own.

The class of a lambda is named after the class that makes it, which therefore keeps its name if the lambda's is read.
"""

from __future__ import annotations

from typing import Final, final

from jarpress.analysis.static_types import NULL_TYPE, static_type
from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.cells import Cell
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.descriptors import CLASS, OBJECT
from jarpress.model.refs import MethodRef
from jarpress.reflection.sites import Sites
from jarpress.shake.roots import Cause
from jarpress.ssa.ir import Node

_GET_CLASS: Final = "getClass()Ljava/lang/Class;"
# Classes that are merged agree on these.
_SHARED: Final = (
    "getClassLoader",
    "getResource",
    "getResourceAsStream",
    "getModule",
    "getProtectionDomain",
    "isArray",
    "getComponentType",
    "isPrimitive",
    "isInterface",
    "isEnum",
    "getSuperclass",
    "getGenericInterfaces",
    "getAnnotation",
    "isAnnotationPresent",
)


@final
class Identities:
    """Notes the calls of `getClass` as they are analysed, and takes the permission away once the flow is solved."""

    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._asked: list[tuple[Cell, MethodDef]] = []
        self._named: list[tuple[Cell, MethodDef]] = []  # only for the message of an exception
        self._exempt: dict[str, list[ClassDef]] = {}

    def exempt(self, package: str, classes: list[ClassDef]) -> None:
        """A plug-in knows that the code in a package does not tell these classes apart."""
        self._exempt[package] = classes

    def add(self, call: Call) -> None:
        node, receiver, messages = call.node, call.operands[0], self._sites.flow.messages
        telling = [] if node is None else [user for user in node.users if not self._is_blind(call.caller, node, user)]
        if isinstance(receiver, Cell) and (node is None or telling):
            is_message = node is not None and all(messages.feeds_message(node, user, call.caller) for user in telling)
            (self._named if is_message else self._asked).append((receiver, call.caller))

    def finish(self, renames: bool) -> None:
        """If classes are renamed anyway, a name in a message or in the text of `Object.toString` tells nothing new."""
        sites, variables = self._sites, self._sites.variables
        left = sites.values.of_kind[v.OBJECT]
        for receiver, caller in self._asked + ([] if renames else self._named):
            exempt = 0
            for cls in self._exempt.get(caller.owner.package(), []):
                exempt |= sites.values.of_class(v.OBJECT, cls).bit if cls in sites.enqueuer.instantiated else 0
            left ^= self._forbid(receiver, left ^ left & exempt, f"{caller.describe()} asks")
        if sites.program.has_unseen_code:
            self._forbid(sites.solver.pool, left, "a library that is not analysed may ask")
        for cell in [] if renames else [sites.solver.pool, variables.shown, variables.in_messages, variables.printed]:
            self._forbid(cell, left, "its name is kept, and the JDK may show it")

    def _keep_lambda_names(self, interface: ClassDef) -> None:
        """The flow represents the class of a lambda by its interface."""
        sites, cause = self._sites, Cause("it makes a lambda, and the name of that one's class can be read")
        if interface in sites.keeper.named:
            for maker in sites.flow.lambda_makers.get(interface, {}):
                keep.forbid(maker, keep.INLINE, cause.as_reason())
                sites.keeper.keep_name(cause, maker.owner)
            sites.enqueuer.roots.named_lambdas.add(interface.name)

    def _forbid(self, cell: Cell, candidates: int, reason: str) -> int:
        """Returns those of the candidates that are in the cell."""
        sites = self._sites
        held = sites.solver.held_by(cell)
        for cls in [value.cls for value in sites.values.listed(held & candidates) if value.cls is not None]:
            if cls.is_interface():
                sites.enqueuer.roots.identified_lambdas[cls.name] = reason
                self._keep_lambda_names(cls)
            else:
                keep.forbid(cls, keep.SHARE_CLASS, reason)
        return held & candidates

    def _bound(self, method: MethodDef, call: Node) -> str:
        name = static_type(self._sites.program, method, call.args[0])
        return OBJECT if name.startswith("[") or name == NULL_TYPE else name

    def _is_blind(self, method: MethodDef, call: Node, user: Node) -> bool:
        """Whether this use of the `Class` is the same for two classes that are otherwise free to merge."""
        ref = user.operand
        is_equals = isinstance(ref, MethodRef) and ref.key == "equals(Ljava/lang/Object;)Z"
        if user.op == op.IF_ACMPEQ or user.op == op.IF_ACMPNE or (is_equals and user.op != op.INVOKESTATIC):
            other = user.args[1] if user.args[0] is call else user.args[0]
            # It is enough that one side of a comparison is not merged.
            is_narrower = _is_get_class(other) and self._bound(method, call) == OBJECT != self._bound(method, other)
            return other.op == op.LDC or is_narrower
        if isinstance(ref, MethodRef) and ref.owner == CLASS and user.op == op.INVOKEVIRTUAL:
            if user.args[0] is not call:
                return ref.name == "isAssignableFrom" and user.args[0].op == op.LDC
            return ref.name in _SHARED
        return user.op == op.IFNULL or user.op == op.IFNONNULL


def _is_get_class(node: Node) -> bool:
    return node.op != op.INVOKESTATIC and isinstance(node.operand, MethodRef) and node.operand.key == _GET_CLASS
