"""Turns the SSA graph of one method into constraints."""

from __future__ import annotations

from typing import Final, final

from jarpress.flow import static_types as st
from jarpress.flow import values as v
from jarpress.flow.calls import Client, Linker
from jarpress.flow.cells import Cell
from jarpress.flow.local_texts import Messages, appended_parts, format_pieces
from jarpress.flow.texts import Slot, Text
from jarpress.flow.variables import Variables
from jarpress.model import opcodes as op
from jarpress.model.concatenations import CONCATENATION, recipe_of
from jarpress.model.descriptors import (
    CLASS,
    OBJECT_DESCRIPTOR,
    STRING,
    STRING_BUILDERS,
    STRING_DESCRIPTOR,
    THROWABLE,
    descriptor_of,
)
from jarpress.model.lambdas import lambda_of
from jarpress.model.refs import Dynamic, FieldRef, Handle, MethodRef, Proto, StringConstant, TypeRef
from jarpress.ssa.ir import CATCH, PARAMETER, PHI, Graph, Node

_NULL: Final = ""
_OBJECTS: Final = f"[{OBJECT_DESCRIPTOR}"
_UNCHANGED_NAMES: Final = ("intern", "toString")
_SEPARATORS: Final = (ord("."), ord("/"))


@final
class BodyConstraints:
    """`parameters` (after the receiver) and `result` are the method's own variables, or those of one call of it.

    `depth` counts the helpers around it that were given variables of their own for one call.
    """

    def __init__(
        self, linker: Linker, variables: Variables, client: Client, messages: Messages, graph: Graph, depth: int
    ) -> None:
        self._linker = linker
        self._variables = variables
        self._solver = variables.solver
        self._client = client
        self._messages = messages
        self._graph = graph
        self._method = graph.method
        self._depth = depth
        self._slots: list[Slot | None] = [None] * graph.node_count()
        self._descriptors: list[str] = [_NULL] * graph.node_count()

    def add(self, parameters: list[Slot], result: Slot) -> None:
        graph = self._graph
        nodes = graph.nodes()
        phis = [phi for block in graph.blocks for phi in block.phis if phi.kind == op.REFERENCE]
        self._infer_types(nodes, phis)
        first = len(graph.parameters) - len(parameters)
        for position, slot in enumerate(parameters):
            self._slots[graph.parameters[first + position].id] = slot
        for phi in phis:
            for arg in phi.args:
                self._copy(arg, self.slot(phi))
        for node in nodes:
            if node.op == op.ARETURN:
                self._copy(node.args[0], result)
            elif node.operand is not None or node.op == op.AALOAD or node.op == op.AASTORE:
                self._add_instruction(node)

    def _infer_types(self, nodes: list[Node], phis: list[Node]) -> None:
        dependent = list(phis)
        for node in nodes:
            if node.op == op.AALOAD:
                dependent.append(node)
            elif node.kind == op.REFERENCE:
                self._descriptors[node.id] = self._declared_type(node)
        pending = dependent
        while pending:
            node = pending.pop()
            descriptor = self._descriptors[node.id]
            for arg in node.args if node.op == PHI else node.args[:1]:
                incoming = self._descriptors[arg.id]
                if node.op == op.AALOAD and incoming != _NULL:
                    incoming = incoming[1:] if incoming.startswith("[") else OBJECT_DESCRIPTOR
                descriptor = _join(descriptor, incoming)
            if descriptor != self._descriptors[node.id]:
                self._descriptors[node.id] = descriptor
                pending += [user for user in node.users if user.op == PHI or user.op == op.AALOAD]

    def _declared_type(self, node: Node) -> str:
        operand, method = node.operand, self._method
        if node.op == PARAMETER:
            position = node.number - (0 if method.is_static() else 1)
            return descriptor_of(method.owner.name) if position < 0 else method.proto.parameters[position]
        if node.op == CATCH:
            return descriptor_of(THROWABLE)
        if isinstance(operand, FieldRef):
            return operand.descriptor
        if isinstance(operand, (MethodRef, Dynamic)):
            return operand.proto.result
        if isinstance(operand, StringConstant):
            return STRING_DESCRIPTOR
        if isinstance(operand, TypeRef):
            descriptor = descriptor_of(CLASS if node.op == op.LDC else operand.text)
            return "[" + descriptor if node.op == op.ANEWARRAY else descriptor
        return _NULL if node.op == op.ACONST_NULL else "[I" if node.op == op.NEWARRAY else OBJECT_DESCRIPTOR

    def slot(self, node: Node) -> Slot:
        slot = self._slots[node.id]
        if slot is None:
            slot = self._slots[node.id] = self._new_slot(node)
        return slot

    def _new_slot(self, node: Node) -> Slot:
        operand, descriptor = node.operand, self._descriptors[node.id]
        if descriptor == _NULL:
            return self._solver.nothing
        if isinstance(operand, StringConstant):
            return self._solver.texts.constant(operand.text)
        if isinstance(operand, TypeRef) and node.op == op.NEW:
            return self._linker.allocate(self._method, operand.text)
        if isinstance(operand, FieldRef):
            field = self._linker.field_of(operand)
            if field is not None and not field.owner.is_library:
                return self._variables.of_member(field)[0]
        return self._variables.new(descriptor, self._method)

    def _result_slot(self, node: Node) -> Slot:
        return self.slot(node) if node.users else self._solver.nothing

    def _copy(self, source: Node, target: Slot) -> None:
        if self._descriptors[source.id] != _NULL and target is not self._solver.nothing:
            self._solver.connect(self.slot(source), target)

    def _add_instruction(self, node: Node) -> None:
        operand = node.operand
        if isinstance(operand, MethodRef):
            self._add_call(node, operand)
        elif isinstance(operand, FieldRef):
            self._add_field_access(node, operand)
        elif isinstance(operand, Dynamic):
            self._add_dynamic(node, operand)
        elif node.op == op.CHECKCAST:
            self._copy(node.args[0], self.slot(node))
        elif node.op == op.INSTANCEOF and operand is not None:
            # An object of an unknown class may be one of this type.
            if self._variables.types.treatment(descriptor_of(operand.text)) != st.ANY:
                self._copy(node.args[0], self._variables.family(descriptor_of(operand.text)))
        elif node.op == op.AALOAD or node.op == op.AASTORE:
            self._add_element_access(node)
        elif node.op == op.ANEWARRAY or node.op == op.MULTIANEWARRAY:
            self._add_array(node)
        elif node.op == op.LDC and isinstance(operand, (TypeRef, Proto, Handle)) and node.users:
            self._linker.load_constant(self._method, operand, self.slot(node))

    def _add_field_access(self, node: Node, ref: FieldRef) -> None:
        if ref.kind != op.REFERENCE:
            return
        field = self._linker.field_of(ref)
        is_write = node.op == op.PUTFIELD or node.op == op.PUTSTATIC
        if field is not None and not field.owner.is_library:
            if is_write:
                self._copy(node.args[-1], self._variables.of_member(field)[0])
        elif is_write:
            self._variables.lend(self.slot(node.args[-1]))
        elif ref.name == "TYPE" or ref.name.startswith("EMPTY_"):
            self._solver.offer(self._result_slot(node), v.LIBRARY)
        else:
            self._solver.connect(self._solver.anything, self._result_slot(node))

    def _add_array(self, node: Node) -> None:
        slot, descriptor = self.slot(node), self._descriptors[node.id]
        if isinstance(slot, Cell) and not slot.is_fixed:
            container = self._solver.new_container(True, self._method)
            if node.args[0].op == op.ICONST:
                container.length = node.args[0].number
            if descriptor == "[" + STRING_DESCRIPTOR:
                container.texts = self._solver.texts.new()
            if node.op == op.MULTIANEWARRAY:
                self._solver.add_container(container.inbound, container)
            self._solver.add_container(slot, container)
        else:
            self._variables.add_array(descriptor)

    def _add_element_access(self, node: Node) -> None:
        solver, array = self._solver, self.slot(node.args[0])
        if not isinstance(array, Cell) or array.is_fixed:
            return
        if node.op == op.AALOAD:
            element = self._result_slot(node)
            solver.connect(solver.loaded_texts(array) if isinstance(element, Text) else solver.loaded(array), element)
        elif self._descriptors[node.args[2].id] != _NULL:
            value = self.slot(node.args[2])
            solver.connect(value, solver.stored_texts(array) if isinstance(value, Text) else solver.stored(array))

    def _add_call(self, node: Node, ref: MethodRef) -> None:
        if not ref.proto.classes and ref.owner in self._variables.program.classes and ref.name != "<init>":
            if not self._linker.is_library_call(ref):
                return
        elif (ref.owner == STRING or ref.owner in STRING_BUILDERS) and self._add_string_operation(node, ref):
            return
        operands = [self._operand(arg) for arg in node.args]
        self._linker.invoke(self._method, node.op, ref, operands, self._result_slot(node), node, self._depth)

    def _operand(self, node: Node) -> Slot:
        return self.slot(node) if node.kind == op.REFERENCE else self._solver.nothing

    def _add_string_operation(self, node: Node, ref: MethodRef) -> bool:
        name, args = ref.name, node.args
        if ref.owner != STRING:
            if name == "toString":
                self._concatenate(node, [self._part(part) for part in appended_parts(node)])
            elif name == "append" or name == "insert":
                self._show(args[-1], node)
            return name == "toString" or ref.proto.result != STRING_DESCRIPTOR
        if name == "format" or name == "formatted":
            self._show(args[-1], node)
            pieces = format_pieces(args[-2])
            self._concatenate(node, [self._text(None)] if pieces is None else self._formatted(pieces))
        elif name == "concat":
            self._concatenate(node, [self._text(arg) for arg in args])
        elif name in _UNCHANGED_NAMES or (name == "replace" and all(map(_is_separator, args[1:]))):
            self._solver.connect(self._text(args[0]), self._result_slot(node))
            if name == "replace":
                self._client.makes_internal_name(self._text(args[0]))
        elif name == "valueOf":
            self._show(args[0], node)
            self._solver.connect(self._part(args[0]), self._result_slot(node))
        else:
            return name == "equals"
        return True

    def _formatted(self, pieces: list[str]) -> list[Text]:
        """Arguments may be taken out of order, or padded, so each conversion counts as any string."""
        texts = self._solver.texts
        return [text for piece in pieces for text in (texts.unknown, texts.constant(piece))][1:]

    def _text(self, node: Node | None) -> Text:
        slot = None if node is None else self._operand(node)
        return slot if isinstance(slot, Text) else self._solver.texts.unknown

    def _part(self, node: Node | None) -> Text:
        """The same as a part of a longer string, where null is spelled out."""
        texts, text = self._solver.texts, self._text(node)
        if node is None or text.is_fixed or self._is_made_by_jdk(node):
            return text
        part = texts.new()
        texts.link(text, part)
        texts.link(texts.constant("null"), part)
        return part

    def _is_made_by_jdk(self, node: Node) -> bool:
        """Of a string that it gives, either the text is not known, or it is a name or a concatenation."""
        ref = node.operand
        return isinstance(ref, Dynamic) or (isinstance(ref, MethodRef) and self._linker.is_library_call(ref))

    def _concatenate(self, node: Node, parts: list[Text]) -> None:
        if node.users:
            text = self._solver.texts.concatenation(parts)
            self._solver.connect(text, self.slot(node))
            self._client.concatenates(text, self._method)

    def _show(self, value: Node, sink: Node) -> None:
        slot = self._operand(value)
        if isinstance(slot, Cell) and slot is not self._solver.nothing:
            self._variables.turn_into_text(slot, self._messages.is_only_message(sink, self._method))

    def _add_dynamic(self, node: Node, site: Dynamic) -> None:
        made = lambda_of(site)
        if made is not None:
            captured = [self._operand(arg) for arg in node.args]
            self._linker.make_lambda(self._method, made, captured, self.slot(node), self._depth)
        elif site.bootstrap.member.owner == CONCATENATION:
            self._add_concatenation(node, site)
        else:
            operands = [self._operand(arg) for arg in node.args]
            self._linker.bootstrap(self._method, site, operands, self._result_slot(node))

    def _add_concatenation(self, node: Node, site: Dynamic) -> None:
        texts, recipe = self._solver.texts, recipe_of(site)
        for arg in node.args:
            self._show(arg, node)
        pieces = [] if recipe is None or "\2" in recipe else recipe.split("\1")
        parts = [texts.constant(pieces[0])] if pieces else [texts.unknown]
        for position, piece in enumerate(pieces[1:]):
            parts += [self._part(node.args[position]), texts.constant(piece)]
        self._concatenate(node, parts)


def _join(first: str, second: str) -> str:
    if first == second or second == _NULL:
        return first
    if first == _NULL:
        return second
    return _OBJECTS if first.startswith("[") and second.startswith("[") else OBJECT_DESCRIPTOR


def _is_separator(node: Node) -> bool:
    """Names are compared without regard to whether they have dots or slashes."""
    operand = node.operand
    return (node.op == op.ICONST and node.number in _SEPARATORS) or (operand is not None and operand.text in (".", "/"))
