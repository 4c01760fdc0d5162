"""Turns the lambdas of start-up into ordinary classes, which a JVM loads several times faster than it links one.

    invokedynamic run(x) -> App.lambda$main$0      new App$$Lambda$1(x)

Legal when the lambda is not serializable, its target means the same when another class calls it, and nothing in the
program tells lambdas from other objects. A site that captures nothing still gives the same object every time.
"""

from typing import Final, final

from jarpress.analysis.inlining.budgets import room_below_limits
from jarpress.analysis.mobility import Mobility
from jarpress.classfile.encoding import code_bytes
from jarpress.facts import keep
from jarpress.lower.lowering import lower
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef, MethodDef
from jarpress.model.descriptors import SERIALIZABLE
from jarpress.model.lambdas import Lambda, lambda_of
from jarpress.model.refs import Dynamic, MethodRef, Operand, StringConstant, type_ref
from jarpress.opt.context import Context
from jarpress.opt.rounds import can_edit
from jarpress.opt.uses import operands_of
from jarpress.passes.lambdas.class_builder import build_lambda_class, is_convertible
from jarpress.program.hierarchy import Program
from jarpress.program.resolution import resolve
from jarpress.ssa.editing import insert_before
from jarpress.ssa.ir import Graph, Node
from jarpress.ssa.lift import lift
from jarpress.ssa.tidy import tidy

_MARK: Final = "$$Lambda$"
_BYTES_PER_SITE: Final = 16


def expand_lambdas(context: Context) -> None:
    counts, program = context.settings.counts, context.program
    if counts is None or _recognises_lambdas(program):
        return
    expander = _Expander(context)
    for method in program.methods():
        code = method.code
        if code is not None and can_edit(method) and keep.may(method, keep.ADD_FRAMES):
            origins = [code.positions[index].method for index, o in enumerate(code.operands) if lambda_of(o)]
            has_run = any(origin.owner in counts.startup and counts.runs(origin) > 0 for origin in origins)
            if has_run and _BYTES_PER_SITE * len(origins) <= room_below_limits(code_bytes(code), False):
                expander.expand_in(method)


def _recognises_lambdas(program: Program) -> bool:
    for operand in operands_of(program.methods()):
        if isinstance(operand, StringConstant) and "$Lambda" in operand.text:
            return True
        if isinstance(operand, MethodRef) and operand.owner == "java/lang/Class" and operand.name == "isHidden":
            return True
    return False


@final
class _Expander:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.program = context.program
        self.mobility = Mobility(self.program, context.pools())
        self.made = 0

    def expand_in(self, method: MethodDef) -> None:
        assert method.code is not None
        graph, before = lift(method, method.code), self.made
        for node in graph.nodes():
            site, made = node.operand, lambda_of(node.operand)
            if made is None or not isinstance(site, Dynamic) or not self._is_plain(made, site):
                continue
            cls = build_lambda_class(
                self.program.free_name(f"{method.owner.name}{_MARK}{self.made + 1}"), method.owner, site, made
            )
            what, why = "give a lambda a class", "start-up would link it"
            if self._may_replace(cls, method.owner) and self.context.decisions.allow(method, what, why, node.position):
                self._add(cls)
                _create(graph, node, cls)
        if self.made > before:
            tidy(graph)
            method.code = lower(graph)
        graph.release()

    def _is_plain(self, made: Lambda, site: Dynamic) -> bool:
        program, target = self.program, resolve(self.program, made.implementation.member)
        if made.serializable or len(made.interfaces) > 1 or len(made.protos) > 1 or not isinstance(target, MethodDef):
            return False
        if not (target.owner.is_library or keep.may(target, keep.INLINE)):
            return False  # its frame, or that of its caller, may be inspected
        names = [*site.proto.classes, *made.instantiated.classes, *made.protos[0].classes]
        interface = program.find(made.interfaces[0])
        if interface is None or not all(program.is_complete(name) for name in names):
            return False
        ancestors = program.ancestry(interface).types
        # An initializer could come back to the site before its one object exists.
        is_quiet = all(ancestor.is_library or ancestor.initializer() is None for ancestor in ancestors.values())
        return is_quiet and SERIALIZABLE not in ancestors and is_convertible(made, site)

    def _may_replace(self, cls: ClassDef, host: ClassDef) -> bool:
        """A lambda's own class is in the nest and package of its host, and this one need not stay there."""
        used: list[tuple[int, Operand]] = [(op.CHECKCAST, type_ref(name)) for name in cls.interfaces]
        code = cls.methods[0].code
        assert code is not None
        for index, operand in enumerate(code.operands):
            if operand is not None and not operand.text.startswith(cls.name + "."):
                used.append((code.ops[index], operand))
        return self.mobility.obstacle_to(used, host, cls) is None

    def _add(self, cls: ClassDef) -> None:
        counts = self.context.settings.counts
        assert counts is not None
        self.made += 1
        self.program.add(cls)
        observer = self.context.roots.identified_lambdas.get(cls.interfaces[0])
        if observer is not None:
            keep.forbid(cls, keep.SHARE_CLASS, observer)
        if cls.interfaces[0] in self.context.roots.named_lambdas:
            keep.forbid(cls, keep.NAME, "its name can be read")
        counts.startup.add(cls.name)


def _create(graph: Graph, site: Node, cls: ClassDef) -> None:
    if not site.args:
        site.become(op.GETSTATIC, [], cls.fields[0].ref())
        return
    instance = insert_before(graph, site, op.NEW, [], type_ref(cls.name))
    site.replace_uses(instance)
    site.become(op.INVOKESPECIAL, [instance, *site.args], cls.methods[1].ref())
    site.kind = op.VOID
