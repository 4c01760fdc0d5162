"""Drops parameters and results that nothing uses, and makes a method static if it ignores its receiver.

    int add(int n, boolean log) { total += n; return total; }      static void add(int n) { total += n; }

Legal when every caller of the whole override family is known and can be edited. A constant argument is covered too,
since propagation has left its parameter unused.
"""

from typing import final

from jarpress.analysis.early_objects import EarlyObjects
from jarpress.analysis.handles import Handles
from jarpress.analysis.round_facts import RoundFacts
from jarpress.facts import keep
from jarpress.lower.lowering import lower
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.definitions import MethodDef
from jarpress.model.refs import MethodRef, method_ref, proto_of
from jarpress.opt.context import Context
from jarpress.opt.namespace import Namespace
from jarpress.opt.rewrite import forget_parameters
from jarpress.opt.rounds import can_edit
from jarpress.program.families import Families, Family
from jarpress.program.resolution import resolve_method
from jarpress.ssa.ir import Graph
from jarpress.ssa.lift import lift
from jarpress.ssa.tidy import tidy


@final
class _Shape:
    """A method's new signature. `kept` are the numbers of the arguments that stay, counting the receiver."""

    def __init__(self, name: str, descriptor: str, kept: list[int], becomes_static: bool) -> None:
        self.name = name
        self.descriptor = descriptor
        self.kept = kept
        self.becomes_static = becomes_static


def shrink_signatures(context: Context) -> None:
    program = context.program
    facts = RoundFacts(context.dispatch(), context.program_facts)
    handles, early = facts.handles, facts.early_objects
    namespace = Namespace(context)
    shapes: dict[MethodDef, _Shape] = {}
    for family in Families(program).all():
        shape = _plan(context, early, namespace, family) if _is_open_to_change(context, handles, family) else None
        if shape is not None:
            shapes.update(dict.fromkeys(family.methods, shape))
    calls: dict[MethodRef, _Shape] = {}
    edited: dict[MethodDef, None] = dict.fromkeys(shapes)
    for method in program.methods():
        for ref in [] if method.code is None else method.code.operands:
            callee = resolve_method(program, ref) if isinstance(ref, MethodRef) else None
            if callee is not None and callee in shapes and isinstance(ref, MethodRef):
                calls[ref] = shapes[callee]
                edited[method] = None
    for method in edited:
        _edit(context, method, shapes.get(method), calls)
    for cls in program.classes.values():
        cls.reindex()
    program.members_changed()


def _is_open_to_change(context: Context, handles: Handles, family: Family) -> bool:
    if context.call_sites is None or not family.may(keep.CHANGE_SIGNATURE | keep.REMOVE):
        return False
    for method in family.methods:
        if not handles.knows_all_uses(method) or method in context.call_sites.fixed or method.is_class_initializer():
            return False
        if not (method.has(acc.ABSTRACT) or (can_edit(method) and method in context.program_facts.summaries)):
            return False
    return True


def _plan(context: Context, early: EarlyObjects, namespace: Namespace, family: Family) -> _Shape | None:
    sites, first = context.call_sites, family.methods[0]
    assert sites is not None
    used = 0
    for method in family.methods:
        used |= 0 if method.has(acc.ABSTRACT) else context.program_facts.summaries[method].used
    offset = 0 if first.is_static() else 1
    is_plain = offset == 1 and len(family.methods) == 1 and not first.is_constructor() and not first.has(acc.ABSTRACT)
    becomes_static = is_plain and used & 1 == 0 and first not in sites.may_get_null and not first.owner.is_interface()
    becomes_static = becomes_static and not first.has(acc.PROTECTED) and not early.may_exist(first.owner)
    kept = [number for number in range(offset + len(first.proto.kinds)) if used >> number & 1 or number < offset]
    kept = kept[1:] if becomes_static else kept
    result = first.proto.result if any(method in sites.result_used for method in family.methods) else "V"
    descriptor = proto_of([first.proto.parameters[number - offset] for number in kept if number >= offset], result).text
    if descriptor == first.descriptor and not becomes_static:
        return None
    name = first.name if descriptor == first.descriptor else namespace.name_for(family.methods, descriptor)
    what = f"change the signature to {'static ' if becomes_static else ''}{descriptor}"
    if name is None or not context.decisions.allow(first, what, "the rest is not used"):
        return None
    return _Shape(name, descriptor, kept, becomes_static)


def _edit(context: Context, method: MethodDef, shape: _Shape | None, calls: dict[MethodRef, _Shape]) -> None:
    graph = None if method.code is None else lift(method, method.code)
    if shape is not None:
        method.redeclare(shape.name, shape.descriptor)
        forget_parameters(method)
        if shape.becomes_static:
            method.access = method.access & ~(acc.FINAL | acc.BRIDGE) | acc.STATIC
        context.program_facts.summaries.pop(method, None)
        arguments = context.program_facts.arguments.get(method)
        if arguments is not None:
            context.program_facts.arguments[method] = [arguments[number] for number in shape.kept]
    if graph is not None:
        _edit_calls(graph, calls)
        if shape is not None:
            _edit_declaration(graph, shape)
        tidy(graph)
        method.code = lower(graph)
        graph.release()


def _edit_calls(graph: Graph, calls: dict[MethodRef, _Shape]) -> None:
    for node in graph.nodes():
        ref = node.operand
        if isinstance(ref, MethodRef) and ref in calls:
            shape = calls[ref]
            new = method_ref(ref.owner, shape.name, shape.descriptor, ref.on_interface)
            node.become(op.INVOKESTATIC if shape.becomes_static else node.op, [node.args[at] for at in shape.kept], new)
            node.kind = new.proto.result_kind


def _edit_declaration(graph: Graph, shape: _Shape) -> None:
    for parameter in graph.parameters:
        if parameter.number not in shape.kept:
            parameter.remove()
    graph.parameters = [graph.parameters[number] for number in shape.kept]
    for number, parameter in enumerate(graph.parameters):
        parameter.number = number
    for block in graph.blocks:
        if op.is_return(block.last().op) and graph.method.proto.result_kind == op.VOID:
            block.last().become(op.RETURN, [])
