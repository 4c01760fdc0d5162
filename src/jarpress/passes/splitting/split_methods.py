"""Splits a method of over 8,000 bytes, which HotSpot would never compile, into a host and parts that it does compile.

    int act(int k, int a) {                     int act(int k, int a) {
        switch (k) { case 0: ... case 199: }        return k < 100 ? act$1(k, a) : act$2(k, a);
    }                                           }

A part is a private method of the same class, so its code means what it meant. Legal when nothing depends on the
method's frame or lists the class's members, the method is no constructor and enters no monitor, and the class can name
the type of each value that passes between host and part.
"""

from typing import Final

from jarpress.analysis.cost import Pools
from jarpress.analysis.inlining.budgets import COMPILED
from jarpress.analysis.mobility import Mobility
from jarpress.classfile.encoding import worst_offsets
from jarpress.facts import keep
from jarpress.lower.lowering import lower
from jarpress.model import opcodes as op
from jarpress.model.code import Code
from jarpress.model.definitions import MethodDef
from jarpress.opt.context import Context
from jarpress.opt.rounds import can_edit
from jarpress.passes.splitting.blocks import Blocks
from jarpress.passes.splitting.outlining import Outliner
from jarpress.passes.splitting.regions import PART_BYTES, RegionFinder
from jarpress.passes.splitting.switches import group_cases
from jarpress.ssa.lift import lift

_WHAT: Final = "split it"
_CHANGES: Final = keep.INLINE | keep.EDIT_CODE | keep.ADD_FRAMES | keep.CHANGE_POSITIONS
_POOL_ENTRIES: Final = 400  # more than the parts of the longest method and their casts take


def split_methods(context: Context) -> None:
    pools = context.pools()
    mobility = Mobility(context.program, pools)
    for method in list(context.program.methods()):
        code = method.code
        if code is not None and not method.is_class_initializer() and _length(code) > COMPILED:
            problem = _obstacle(method, code, pools) or _split(context, mobility, method, code)
            if problem is not None:
                context.decisions.decline(method, _WHAT, problem)


def _obstacle(method: MethodDef, code: Code, pools: Pools) -> str | None:
    if not keep.may(method, _CHANGES):
        return keep.why_not(method, _CHANGES)
    if not keep.may(method.owner, keep.ADD_METHODS | keep.EDIT_CODE):
        return keep.why_not(method.owner, keep.ADD_METHODS | keep.EDIT_CODE)
    if method.is_constructor():
        return "it is a constructor"
    if op.MONITORENTER in code.ops or op.MONITOREXIT in code.ops:
        return "it has a synchronized block"
    if not pools.has_room(method.owner, _POOL_ENTRIES):
        return "the constant pool could overflow"
    return None if can_edit(method) else "it cannot be edited"


def _split(context: Context, mobility: Mobility, method: MethodDef, code: Code) -> str | None:
    """Tells why not, if it does not."""
    program = context.program
    grouped, groups = group_cases(Blocks(program, method, code), PART_BYTES * 7 // 8)
    blocks = Blocks(program, method, grouped)
    outliner = Outliner(program, method, blocks)
    regions = RegionFinder(program, mobility, method, blocks).find(groups)
    parts = [outliner.outline(region, context.fresh_name(method.origin.name)) for region in regions]
    bodies = {method: _compacted(method, outliner.host_body())}
    for part in parts:
        assert part.code is not None
        bodies[part] = _compacted(part, part.code)
    if any(_length(body) > COMPILED for body in bodies.values()):
        return "too much of it would be left"
    if context.decisions.allow(method, _WHAT, f"HotSpot does not compile its {_length(code)} bytes"):
        for changed, body in bodies.items():
            changed.code = body
        for part in parts:
            method.owner.add_method(part)
    return None


def _compacted(method: MethodDef, code: Code) -> Code:
    """Without the copies between slots and the jumps that outlining leaves."""
    graph = lift(method, code)
    compact = lower(graph)
    graph.release()
    return compact


def _length(code: Code) -> int:
    return worst_offsets(code)[-1]
