"""Making methods from SSA text or Java classes, lowering them, and reading the result."""

from collections.abc import Mapping
from functools import cache

from graph_parser import parse_graph
from jvm import find_test_jdk

from jarpress.classfile.reader import read_class
from jarpress.classfile.writer import write_class
from jarpress.jdk.classes import ClassSource, open_library
from jarpress.lower.lowering import lower
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.descriptors import OBJECT
from jarpress.program.hierarchy import Program
from jarpress.ssa.checker import check_graph
from jarpress.ssa.ir import Graph
from jarpress.ssa.lift import lift
from jarpress.verify.bodies import lay_out, load_body


@cache
def jdk_classes() -> ClassSource:
    return open_library(find_test_jdk())


def program_of(class_files: Mapping[str, bytes], *more: ClassDef) -> Program:
    def load(name: str) -> ClassDef | None:
        data = jdk_classes().read(name)
        return None if data is None else read_class(data, name)

    classes = [*[read_class(data, name) for name, data in class_files.items()], *more]
    return Program({cls.name: cls for cls in classes}, load)


def new_class(name: str = "Made", version: int = 61) -> ClassDef:
    return ClassDef(name, acc.PUBLIC, OBJECT, version)


def add_method(cls: ClassDef, name: str, descriptor: str) -> MethodDef:
    method = MethodDef(cls, name, descriptor, acc.PUBLIC if name == "<init>" else acc.PUBLIC | acc.STATIC)
    cls.add_method(method)
    return method


def graph_of(text: str, descriptor: str, cls: ClassDef | None = None, name: str = "run") -> Graph:
    """A checked graph, for a new method of `cls`."""
    graph = parse_graph(text, add_method(cls or new_class(), name, descriptor))
    check_graph(graph)
    return graph


def lifted(program: Program, method: MethodDef) -> Graph:
    assert load_body(program, method, False) is None
    graph = lift(method, method.code)
    check_graph(graph)
    return graph


def install(graph: Graph) -> Code:
    """Lowers the graph into the body of its method."""
    graph.method.code = lower(graph)
    graph.release()
    return graph.method.code


def class_files_of(program: Program) -> dict[str, bytes]:
    for method in program.methods():
        if method.encoded is not None:
            load_body(program, method, False)
        lay_out(program, method)
    return {f"{name}.class": write_class(cls) for name, cls in program.classes.items()}


def listing(code: Code) -> str:
    """Mnemonics with their slots, numbers and targets, as in `iload 0; ifeq 4`."""
    lines = []
    for opcode, arg in zip(code.ops, code.args, strict=True):
        has_arg = op.ILOAD <= opcode <= op.ALOAD or op.ISTORE <= opcode <= op.ASTORE or op.has_target(opcode)
        detail = f" {arg & 0xFFFF} {arg >> 16}" if opcode == op.IINC else f" {arg}" * (has_arg or opcode == op.ICONST)
        lines.append(op.NAMES[opcode] + detail)
    return "; ".join(lines)
