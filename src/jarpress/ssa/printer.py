"""A graph as text, for dumps and tests. tests/graph_parser.py reads it back.

    b0:
      v0 = parameter 0
      v1 = iconst 7
      v2 = idiv v1 v0
      goto -> b1
      throws java/lang/ArithmeticException -> b2
    b1:
      v3 = phi b0:v2 b2:v1
      ireturn v3
    b2:
      v4 = catch
      goto -> b1

A node is its mnemonic, its operand or number, its arguments and its successors. Blocks and values are numbered in
layout order, so the text does not depend on how the graph came about.
"""

import json
import re
from typing import Final

from jarpress.model import opcodes as op
from jarpress.model.positions import NO_LINE
from jarpress.model.refs import (
    Dynamic,
    Handle,
    MemberRef,
    MethodRef,
    Number,
    Operand,
    Proto,
    StringConstant,
    SwitchTable,
)
from jarpress.ssa.ir import CATCH, PARAMETER, PHI, Block, Graph, Node

MNEMONICS: Final = {**dict(enumerate(op.NAMES)), PHI: "phi", PARAMETER: "parameter", CATCH: "catch"}
TAKES_NUMBER: Final = (op.ICONST, op.NEWARRAY, op.MULTIANEWARRAY, PARAMETER)
NUMBER_KINDS: Final = ["int", "long", "float", "double"]
ANY_TYPE: Final = "any"

_PLAIN_WORD: Final = re.compile(r"[!$-~]+")


def graph_text(graph: Graph, with_lines: bool = False) -> str:
    """`with_lines` ends each node that can throw with `@` and its line, then those of the calls it was inlined at.

    A broken graph prints too: what is not in it has a `?` and its id.
    """
    labels = {block: f"b{number}" for number, block in enumerate(graph.blocks)}
    values = [node for block in graph.blocks for node in block.phis + block.nodes if node.kind != op.VOID]
    names = {node: f"v{number}" for number, node in enumerate(values)}
    lines: list[str] = []
    for block in graph.blocks:
        lines.append(f"{labels[block]}:")
        for node in block.phis + block.nodes:
            words = _node_words(node, names, labels)
            if node.op != PHI and node is block.last() and block.successors:
                words += ["->", *[_label(successor, labels) for successor in block.successors]]
            if with_lines and node.can_throw() and node.position.line != NO_LINE:
                words.append("@" + ",".join([str(frame.line) for frame in node.position.frames()]))
            lines.append("  " + " ".join(words))
        for handler, catch_type in zip(block.handlers, block.catch_types, strict=False):
            caught = ANY_TYPE if catch_type is None else _quoted(catch_type, catch_type == ANY_TYPE)
            lines.append(f"  throws {caught} -> {_label(handler, labels)}")
    return "\n".join(lines) + "\n"


def _label(block: Block, labels: dict[Block, str]) -> str:
    return labels.get(block, f"?{block}")


def _node_words(node: Node, names: dict[Node, str], labels: dict[Block, str]) -> list[str]:
    words = [names[node], "="] if node in names else []
    words.append(MNEMONICS[node.op])
    if node.operand is not None:
        words += _constant_words(node.operand) if node.op == op.LDC else _operand_words(node.operand)
    if node.op in TAKES_NUMBER:
        words.append(str(node.number))
    args = [names.get(arg, f"?{arg}") for arg in node.args]
    if node.op != PHI:
        return words + args
    sources = [_label(source, labels) for source in node.block.predecessors]
    sources += ["?"] * (len(args) - len(sources))
    pairs = sorted([(len(sources[position]), sources[position], arg) for position, arg in enumerate(args)])
    return words + [f"{source}:{arg}" for _, source, arg in pairs]


def _operand_words(operand: Operand) -> list[str]:
    if isinstance(operand, SwitchTable):
        return ["[", *[str(key) for key in operand.keys], "]"]
    if isinstance(operand, Dynamic):
        words = [_quoted(operand.name), _quoted(operand.descriptor), *_constant_words(operand.bootstrap), "["]
        for argument in operand.arguments:
            words += _constant_words(argument)
        return [*words, "]"]
    if isinstance(operand, MemberRef):
        marks = ["interface"] if isinstance(operand, MethodRef) and operand.on_interface else []
        return [*marks, _quoted(operand.text)]
    return [_quoted(operand.text)]


def _constant_words(constant: Operand) -> list[str]:
    if isinstance(constant, StringConstant):
        return [json.dumps(constant.text)]
    if isinstance(constant, Number):
        if constant.kind == op.INT or constant.kind == op.LONG:
            return [NUMBER_KINDS[constant.kind], str(constant.bits)]
        text = repr(constant.as_float())
        return [NUMBER_KINDS[constant.kind], hex(constant.bits) if text == "nan" else text]
    if isinstance(constant, Handle):
        return ["handle", str(constant.kind), *_operand_words(constant.member)]
    tag = "dynamic" if isinstance(constant, Dynamic) else "proto" if isinstance(constant, Proto) else "class"
    return [tag, *_operand_words(constant)]


def _quoted(word: str, always: bool = False) -> str:
    return word if not always and _PLAIN_WORD.fullmatch(word) else json.dumps(word)
