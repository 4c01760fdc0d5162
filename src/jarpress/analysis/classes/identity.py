"""The classes whose objects could be told from those of another class through `getClass`."""

from __future__ import annotations

from typing import Final, final

from jarpress.analysis.classes.flow import ObjectFlow
from jarpress.analysis.classes.places import Place
from jarpress.analysis.frequencies import throwing_blocks
from jarpress.analysis.oracle import is_allocation
from jarpress.analysis.static_types import NULL_TYPE, static_type
from jarpress.analysis.world import World
from jarpress.facts import keep
from jarpress.model import opcodes as op
from jarpress.model.concatenations import CONCATENATION
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.descriptors import CLASS, OBJECT, STRING_BUILDERS
from jarpress.model.lambdas import lambda_of
from jarpress.model.refs import Dynamic, MethodRef
from jarpress.ssa.ir import PHI, Graph, Node
from jarpress.ssa.lift import lift
from jarpress.ssa.order import Dominators
from jarpress.verify.linking import link_problem

_GET_CLASS: Final = "getClass()Ljava/lang/Class;"
# Classes that are merged agree on these.
_SHARED: Final = (
    "getClassLoader",
    "getResource",
    "getResourceAsStream",
    "getModule",
    "getProtectionDomain",
    "desiredAssertionStatus",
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
_NAMES: Final = ("getName", "getSimpleName", "getCanonicalName", "getTypeName", "toString")
_COMPARING: Final = {
    *["equals", "hashCode", "compareTo", "contains", "containsKey"],
    *["get", "getOrDefault", "put", "putIfAbsent", "computeIfAbsent", "compute", "merge", "add", "remove"],
}
_TEXT_SINKS: Final = (*STRING_BUILDERS, "java/io/PrintStream")


@final
class Identity:
    """A name that only goes into a message tells nothing new if classes are renamed anyway.

    What the `trusted` classes ask is known not to matter.
    """

    def __init__(self, world: World, renames: bool, trusted: frozenset[ClassDef] = frozenset()) -> None:
        self._program = world.program
        self._renames = renames
        self._flow = ObjectFlow(world, not renames)
        self._observers: dict[Place, str] = {}
        if not renames:
            self._observers[self._flow.library] = "its name is kept, and the JDK may show it"
        methods = [method for method in world.program.methods() if method.code is not None]
        asking = {method for method in methods if method.code and any(map(_mentions_get_class, method.code.operands))}
        asking = {method for method in asking if method.owner not in trusted}
        for method in methods if asking or not renames else []:
            assert method.code is not None
            if keep.may(method, keep.EDIT_CODE) or link_problem(world.program, method, method.code) is None:
                graph = lift(method, method.code)
                self._flow.add(graph)
                if method in asking:
                    self._find_observers(graph)
                graph.release()
            else:
                self._add_unanalysed(method, method in asking)
        self._flow.solve()
        self._first_places = self._flow.first_reached(list(self._observers))

    def observer(self, cls: ClassDef) -> str | None:
        place = self._first_places.get(cls)
        return None if place is None else self._observers[place]

    def _add_unanalysed(self, method: MethodDef, asks: bool) -> None:
        self._flow.add_unanalysed(method)
        if asks:
            self._observers[self._flow.library] = f"{method.describe()} asks"

    def _find_observers(self, graph: Graph) -> None:
        method, place = graph.method, Place()
        throws = throwing_blocks(graph, Dominators(graph))
        for node in graph.nodes():
            made = lambda_of(node.operand)
            if made is not None and made.implementation.member.key == _GET_CLASS:
                self._observers[self._flow.library] = f"{method.describe()} asks"
            elif _is_get_class(node):
                is_for_exception = self._renames and throws[node.block.id] and _only_builds_values(node)
                if not is_for_exception and not all(self._is_blind(method, node, user) for user in node.users):
                    self._flow.send(method, node.args[0], place)
                    self._observers[place] = f"{method.describe()} asks"

    def _bound(self, method: MethodDef, call: Node) -> str:
        name = static_type(self._program, method, call.args[0])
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
            is_message = ref.name in _NAMES and self._renames and all(_is_message(each) for each in user.users)
            return is_message or ref.name in _SHARED
        return user.op == op.IFNULL or user.op == op.IFNONNULL or (self._renames and _is_message(user))


def _only_builds_values(start: Node) -> bool:
    """Whether all that follows from the value is a text, an array of arguments or an exception."""
    found = [start]
    for node in found:
        is_sink = node.op == op.AASTORE or node.is_constructor_call()
        is_step = node.kind == op.REFERENCE and node.op != PHI and bool(node.users)
        if not (is_step or node.op == op.ATHROW or (is_sink and is_allocation(node.args[0])) or _is_text_sink(node)):
            return False
        following = [user for user in node.args[0].users if user is not node] if is_sink else node.users
        found += [user for user in following if user not in found]
    return True


def _mentions_get_class(operand: object) -> bool:
    made = lambda_of(operand) if isinstance(operand, Dynamic) else None
    ref = operand if made is None else made.implementation.member
    return isinstance(ref, MethodRef) and ref.key == _GET_CLASS


def _is_get_class(node: Node) -> bool:
    return node.op != op.INVOKESTATIC and isinstance(node.operand, MethodRef) and node.operand.key == _GET_CLASS


def _is_message(sink: Node) -> bool:
    """Whether it makes a text that this method does not go on to compare or look up."""
    if not _is_text_sink(sink):
        return False
    seen = {sink}
    pending = [sink]
    while pending:
        node = pending.pop()
        is_append = (
            node.op == op.INVOKEVIRTUAL and isinstance(node.operand, MethodRef) and node.operand.name == "append"
        )
        for user in node.users + (node.args[0].users if is_append else []):
            if isinstance(user.operand, MethodRef) and user.operand.name in _COMPARING:
                return False
            if user not in seen and (user.op == PHI or _is_text_sink(user)):
                seen.add(user)
                pending.append(user)
    return True


def _is_text_sink(node: Node) -> bool:
    ref = node.operand
    if isinstance(ref, Dynamic):
        return ref.bootstrap.member.owner == CONCATENATION
    return isinstance(ref, MethodRef) and ref.owner in _TEXT_SINKS
