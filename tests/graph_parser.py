"""Reads the text that `jarpress.ssa.printer` writes. Blocks and values may have any names, and `#` starts a comment."""

from __future__ import annotations

import json
import re
import struct
from typing import Final, final

from jarpress.model import opcodes as op
from jarpress.model import refs
from jarpress.model.definitions import MethodDef
from jarpress.model.positions import NO_LINE, Position
from jarpress.model.refs import Dynamic, Handle, MemberRef, Operand, SwitchTable
from jarpress.ssa.ir import CATCH, PARAMETER, PHI, Block, Graph, Node
from jarpress.ssa.printer import ANY_TYPE, MNEMONICS, NUMBER_KINDS, TAKES_NUMBER
from jarpress.ssa.signatures import is_node_opcode, result_kind, takes_type
from jarpress.support.text import to_java

_OPCODES: Final = {name: opcode for opcode, name in MNEMONICS.items() if opcode >= PHI or is_node_opcode(opcode)}
_WORD: Final = re.compile(r'"(?:[^"\\]|\\.)*"|#.*|\S+')
_MEMBER: Final = re.compile(r"([^.]+)\.(?:(.+?)(\(.*\).+)|(.+):(.+))", re.DOTALL)


def parse_graph(text: str, method: MethodDef) -> Graph:
    """Raises ValueError, naming the line, if the text is malformed. Whether the graph is sound, `check_graph` tells."""
    parser = _Parser(method)
    try:
        return parser.run(text)
    except (ValueError, IndexError) as error:
        raise ValueError(f"line {parser.line_number}: {error}") from None


@final
class _Words:
    def __init__(self, line: str) -> None:
        self._rest: list[str] = [word for word in reversed(_WORD.findall(line)) if not word.startswith("#")]

    def peek(self, ahead: int = 0) -> str:
        return self._rest[-1 - ahead] if ahead < len(self._rest) else ""

    def accept(self, word: str) -> bool:
        if self.peek() != word:
            return False
        self._rest.pop()
        return True

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise ValueError(f"expected {word}")

    def take(self) -> str:
        if not self._rest:
            raise ValueError("the line ends too early")
        word = self._rest.pop()
        return to_java(str(json.loads(word))) if word.startswith('"') else word

    def take_names(self) -> list[str]:
        names: list[str] = []
        while self._rest and self.peek() != "->" and not self.peek().startswith("@"):
            names.append(self.take())
        return names


@final
class _Parser:
    def __init__(self, method: MethodDef) -> None:
        self.graph = Graph(method)
        self.line_number = 0
        self.blocks: dict[str, Block] = {}
        self.values: dict[str, Node] = {}
        self.uses: list[tuple[int, Node, list[str]]] = []

    def run(self, text: str) -> Graph:
        graph = self.graph
        lines = [_Words(line) for line in text.split("\n")]
        for words in lines:
            if words.peek().endswith(":"):
                self.blocks[words.peek()[:-1]] = graph.new_block()
        for index, words in enumerate(lines):
            self.line_number = index + 1
            self._read_line(words)
            if words.peek():
                raise ValueError(f"unexpected {words.peek()}")
        for block in graph.blocks:
            for target in block.targets():
                target.predecessors.append(block)
        for line_number, node, names in self.uses:
            self.line_number = line_number
            for name in self._in_order_of_predecessors(node.block, names) if node.op == PHI else names:
                if name not in self.values:
                    raise ValueError(f"there is no value {name}")
                node.add_arg(self.values[name])
        self._infer_kinds_of_phis()
        return graph

    def _read_line(self, words: _Words) -> None:
        blocks = self.graph.blocks
        if words.peek().endswith(":"):
            block = self._block(words.take()[:-1])
            if block in blocks:
                raise ValueError("two blocks have this name")
            blocks.append(block)
        elif words.peek() and not blocks:
            raise ValueError("expected the name of a block")
        elif words.accept("throws"):
            blocks[-1].catch_types.append(None if words.accept(ANY_TYPE) else words.take())
            words.expect("->")
            blocks[-1].handlers.append(self._block(words.take()))
        elif words.peek(1) == "=":
            name = words.take()
            words.expect("=")
            if name in self.values:
                raise ValueError(f"{name} is defined twice")
            self.values[name] = self._read_node(words, blocks[-1])
        elif words.peek():
            self._read_node(words, blocks[-1])

    def _block(self, name: str) -> Block:
        if name not in self.blocks:
            raise ValueError(f"there is no block {name}")
        return self.blocks[name]

    def _read_node(self, words: _Words, block: Block) -> Node:
        method = self.graph.method
        mnemonic = words.take()
        if mnemonic not in _OPCODES:
            raise ValueError(f"there is no instruction {mnemonic}")
        opcode = _OPCODES[mnemonic]
        operand = _read_operand(words, opcode)
        kind = op.REFERENCE if opcode == CATCH else result_kind(opcode, operand)
        node = self.graph.new_node(opcode, kind, block, method.origin.at(NO_LINE))
        node.operand = operand
        node.number = int(words.take()) if opcode in TAKES_NUMBER else 0
        self.uses.append((self.line_number, node, words.take_names()))
        if words.accept("->"):
            block.successors = [self._block(name) for name in words.take_names()]
        if words.peek().startswith("@"):
            node.position = self._position(words.take()[1:])
        if opcode == PARAMETER:
            node.kind = (([] if method.is_static() else [op.REFERENCE]) + method.proto.kinds)[node.number]
            self.graph.parameters.append(node)
        (block.phis if opcode == PHI else block.nodes).append(node)
        return node

    def _position(self, text: str) -> Position:
        """The text has only lines, so every frame belongs to this method."""
        frames = [self.graph.method.origin.at(int(line)) for line in text.split(",")]
        position = frames.pop()
        while frames:
            position = frames.pop().inlined_at(position)
        return position

    def _in_order_of_predecessors(self, block: Block, pairs: list[str]) -> list[str]:
        names = {self._block(pair.partition(":")[0]): pair.partition(":")[2] for pair in pairs}
        if len(names) != len(pairs) or set(names) != set(block.predecessors):
            raise ValueError("a phi needs one value for each predecessor")
        return [names[source] for source in block.predecessors]

    def _infer_kinds_of_phis(self) -> None:
        known = [node for node in self.values.values() if node.kind != op.VOID]
        while known:
            value = known.pop()
            for user in value.users:
                if user.op == PHI and user.kind == op.VOID:
                    user.kind = value.kind
                    known.append(user)


def _read_operand(words: _Words, opcode: int) -> Operand | None:
    if opcode == op.LDC:
        return _read_constant(words)
    if opcode == op.INVOKEDYNAMIC:
        return _read_dynamic(words)
    if op.is_invoke(opcode) or op.is_field_access(opcode):
        return _read_member(words, opcode == op.INVOKEINTERFACE)
    if opcode == op.SWITCH:
        words.expect("[")
        keys: list[int] = []
        while not words.accept("]"):
            keys.append(int(words.take()))
        return SwitchTable(keys, [])
    return refs.type_ref(words.take()) if takes_type(opcode) else None


def _read_member(words: _Words, on_interface: bool) -> MemberRef:
    on_interface = words.accept("interface") or on_interface
    text = words.take()
    parts = _MEMBER.fullmatch(text)
    if parts is None:
        raise ValueError(f"{text} is neither a field nor a method")
    if parts[2] is None:
        return refs.field_ref(parts[1], parts[4], parts[5])
    return refs.method_ref(parts[1], parts[2], parts[3], on_interface)


def _read_handle(words: _Words) -> Handle:
    return refs.handle(int(words.take()), _read_member(words, False))


def _read_dynamic(words: _Words) -> Dynamic:
    name, descriptor = words.take(), words.take()
    words.expect("handle")
    bootstrap = _read_handle(words)
    words.expect("[")
    arguments: list[Operand] = []
    while not words.accept("]"):
        arguments.append(_read_constant(words))
    return refs.dynamic(name, descriptor, bootstrap, tuple(arguments))


def _read_constant(words: _Words) -> Operand:
    if words.peek().startswith('"'):
        return refs.string_constant(words.take())
    tag = words.take()
    if tag in NUMBER_KINDS:
        kind, text = NUMBER_KINDS.index(tag), words.take()
        if kind == op.INT or kind == op.LONG or text.startswith("0x"):
            return refs.number(kind, int(text, 0))
        return refs.number(kind, int.from_bytes(struct.pack(">f" if kind == op.FLOAT else ">d", float(text)), "big"))
    if tag == "class":
        return refs.type_ref(words.take())
    if tag == "proto":
        return refs.proto(words.take())
    if tag == "handle":
        return _read_handle(words)
    if tag == "dynamic":
        return _read_dynamic(words)
    raise ValueError(f"{tag} does not begin a constant")
