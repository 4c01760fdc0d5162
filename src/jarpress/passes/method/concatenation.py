"""Builds concatenations with a StringBuilder. Linking the first `invokedynamic` one takes a JVM 10 to 20 ms.

    invokedynamic "n = \\1" (n)      new StringBuilder("n = ").append(n).toString()

Legal when each object is turned into text after all operands are evaluated, and the result is still a new string.
The constant pieces become literals, so no method may test which string `intern` has returned.
"""

from typing import Final

from jarpress.analysis.inlining.budgets import room_below_limits
from jarpress.classfile.encoding import code_bytes
from jarpress.facts import values
from jarpress.lower.lowering import lower
from jarpress.model import opcodes as op
from jarpress.model.concatenations import CONCATENATION
from jarpress.model.definitions import MethodDef
from jarpress.model.descriptors import OBJECT_DESCRIPTOR, STRING, STRING_DESCRIPTOR
from jarpress.model.refs import Dynamic, MethodRef, Operand, method_ref, string_constant, type_ref
from jarpress.opt.context import Context
from jarpress.opt.rounds import can_edit
from jarpress.ssa.editing import constant, insert_before
from jarpress.ssa.ir import PHI, Graph, Node
from jarpress.ssa.lift import lift
from jarpress.ssa.tidy import tidy

_BUILDER: Final = "java/lang/StringBuilder"
_BYTES_PER_OPERAND: Final = 12
_BUILDER_ENTRIES: Final = 30


def expand_concatenations(context: Context) -> None:
    if any(map(_tests_interned_strings, context.program.methods())):
        return
    pools = context.pools()
    for method in context.program.methods():
        code = method.code
        sites = (
            [] if code is None else [site for site in code.operands if isinstance(site, Dynamic) and _is_plain(site)]
        )
        if code is None or not sites or not can_edit(method):
            continue
        growth = _BYTES_PER_OPERAND * sum([len(site.proto.kinds) + 1 for site in sites])
        if growth > room_below_limits(code_bytes(code), False):
            continue
        literals = pools.of_operands([string_constant(text) for site in sites for text in _pieces(site)])
        if not pools.has_room(method.owner, len(literals) + _BUILDER_ENTRIES):
            continue
        if context.decisions.allow(method, "concatenate with a StringBuilder", "it needs no bootstrap method"):
            pools.add(method.owner, literals)
            graph = lift(method, code)
            for node in graph.nodes():
                if isinstance(node.operand, Dynamic) and _is_plain(node.operand):
                    _expand(graph, node, node.operand)
            tidy(graph)
            method.code = lower(graph)
            graph.release()


def _tests_interned_strings(method: MethodDef) -> bool:
    """Whether it compares the identity of a string that it interns, or interns one only for the effect."""
    code = method.code
    if code is None or not any(map(_is_intern, code.operands)):
        return False
    if not can_edit(method):
        return True
    graph = lift(method, code)
    calls = [node for node in graph.nodes() if _is_intern(node.operand)]
    is_tested = any(
        not call.users or any(user.op == op.IF_ACMPEQ or user.op == op.IF_ACMPNE for user in call.args[0].users)
        for call in calls
    )
    graph.release()
    return is_tested


def _is_intern(operand: Operand | None) -> bool:
    return isinstance(operand, MethodRef) and operand.name == "intern" and operand.owner == STRING


def _pieces(site: Dynamic) -> list[str]:
    return site.arguments[0].text.split("\1")


def _is_plain(site: Dynamic) -> bool:
    bootstrap = site.bootstrap.member
    if bootstrap.owner != CONCATENATION or len(site.arguments) != 1 or site.proto.result != STRING_DESCRIPTOR:
        return False
    # For a lone boolean, some JDKs give the literal itself.
    return site.arguments[0].text != "\1" or site.proto.parameters != ["Z"]


def _expand(graph: Graph, node: Node, site: Dynamic) -> None:
    pieces = _pieces(site)
    types = [_appended_as(descriptor) for descriptor in site.proto.parameters]
    anchors = _anchors(node, types)
    first = anchors[0] if anchors else node
    builder = insert_before(graph, first, op.NEW, [], type_ref(_BUILDER))
    start = [_text(graph, pieces[0])] if pieces[0] else []
    insert_before(
        graph,
        first,
        op.INVOKESPECIAL,
        [builder, *start],
        method_ref(_BUILDER, "<init>", f"({STRING_DESCRIPTOR * len(start)})V"),
    )
    for position, anchor in enumerate(anchors):
        builder = insert_before(
            graph, anchor, op.INVOKEVIRTUAL, [builder, node.args[position]], _append(types[position])
        )
        if pieces[position + 1]:
            builder = insert_before(
                graph,
                anchor,
                op.INVOKEVIRTUAL,
                [builder, _text(graph, pieces[position + 1])],
                _append(STRING_DESCRIPTOR),
            )
    if any(pieces) or any(len(ancestor) == 1 for ancestor in types):
        node.become(op.INVOKEVIRTUAL, [builder], method_ref(_BUILDER, "toString", f"(){STRING_DESCRIPTOR}"))
    else:
        # For an empty builder, some JDKs give the literal itself.
        result = insert_before(graph, node, op.NEW, [], type_ref(STRING))
        node.replace_uses(result)
        node.become(op.INVOKESPECIAL, [result, builder], method_ref(STRING, "<init>", f"(L{_BUILDER};)V"))
        node.kind = op.VOID


def _anchors(node: Node, types: list[str]) -> list[Node]:
    """For each operand, the node before which it is appended: as early as can be, so that it needs no local."""
    nodes = node.block.nodes
    last = nodes.index(node)
    makers = [_completer(arg) for arg in node.args]
    made_at = [nodes.index(other) if other.block is node.block and other.op != PHI else -1 for other in makers]
    fresh = [index for at, index in enumerate(made_at) if index >= 0 and node.args[at].slot < 0]
    place = last if node.block.handlers or not fresh else min(fresh) + 1
    anchors: list[Node] = []
    for position, index in enumerate(made_at):
        place = last if types[position] == OBJECT_DESCRIPTOR else max(place, index + 1)
        anchors.append(nodes[place])
    return anchors


def _completer(value: Node) -> Node:
    """The node after which the value can be used."""
    calls = [user for user in value.users if user.is_constructor_call() and user.args[0] is value]
    return calls[0] if calls else value


def _appended_as(descriptor: str) -> str:
    if descriptor == "B" or descriptor == "S":
        return "I"
    return descriptor if len(descriptor) == 1 or descriptor == STRING_DESCRIPTOR else OBJECT_DESCRIPTOR


def _append(descriptor: str) -> Operand:
    return method_ref(_BUILDER, "append", f"({descriptor})L{_BUILDER};")


def _text(graph: Graph, text: str) -> Node:
    return constant(graph, values.constant_value(string_constant(text)))
