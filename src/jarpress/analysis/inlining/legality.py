"""Whether a call can be replaced by the body of its target."""

from typing import Final, final

from jarpress.analysis.inlining.shapes import Shape
from jarpress.analysis.mobility import Mobility
from jarpress.analysis.round_facts import RoundFacts
from jarpress.classfile.format import FIRST_VERSION_WITH_CLASS_CONSTANTS
from jarpress.facts import keep
from jarpress.model import access as acc
from jarpress.model.code import Code
from jarpress.model.definitions import MethodDef
from jarpress.model.positions import Position
from jarpress.program.accessibility import can_access_class

_DEEPEST: Final = 12


@final
class Legality:
    def __init__(self, facts: RoundFacts, mobility: Mobility, shapes: dict[Code, Shape]) -> None:
        self.facts = facts
        self.mobility = mobility
        self._shapes = shapes

    def shape(self, method: MethodDef) -> Shape:
        code = method.code
        assert code is not None
        shape = self._shapes.get(code)
        if shape is None:
            shape = self._shapes[code] = Shape(method, code)
        return shape

    def of_callee(self, callee: MethodDef) -> str | None:
        """What stands in the way of inlining it anywhere."""
        if not keep.may(callee, keep.INLINE | keep.EDIT_CODE):
            return keep.why_not(callee, keep.INLINE | keep.EDIT_CODE)
        if callee.code is None:
            return "it has no body"
        if callee not in self.facts.finished or callee not in self.facts.program_facts.summaries:
            return "it is part of a recursion"
        return "it is recursive" if callee in self.facts.usage.sites.get(callee, {}) else None

    def of_pair(self, callee: MethodDef, caller: MethodDef) -> str | None:
        """What stands in the way of inlining it anywhere in this caller."""
        if not keep.may(caller, keep.EDIT_CODE):
            return "the caller cannot be edited"
        if callee.is_constructor() and not (caller.is_constructor() and caller.owner is callee.owner):
            return "only a constructor of its own class may construct its object"
        if not can_access_class(caller.owner, callee.owner):
            return "its class is not accessible"
        shape = self.shape(callee)
        if shape.has_monitors and caller.code is not None and self.shape(caller).has_monitors:
            return "HotSpot does not compile a method that may lock one object twice"
        is_class_lock = callee.has(acc.SYNCHRONIZED) and callee.is_static()
        if is_class_lock and caller.owner.version < FIRST_VERSION_WITH_CLASS_CONSTANTS:
            return "the caller's class file cannot name the class that it locks"
        if shape.has_identity and not (self.can_disappear(callee) and self.count_sites(callee) == 1):
            return "a copy of its call site would make other objects"
        if callee.is_static() and self.facts.must_initialize(callee.owner, caller.owner):
            return "the call initializes a class that may outlive its superclass"
        return self.mobility.obstacle(callee, caller.owner)

    def of_initialization(self, callee: MethodDef, caller: MethodDef) -> str | None:
        """Why a call cannot be inlined if the callee's class may not be initialized yet, or None."""
        facts = self.facts
        if not callee.is_static() or facts.initializes_quietly_in(callee.owner, caller):
            return None
        does_it_itself = facts.summary(callee).initializes_first is callee.owner and self.shape(callee).opens_plainly
        return None if does_it_itself else "the call initializes its class"

    def can_disappear(self, callee: MethodDef) -> bool:
        is_direct = self.facts.handles.knows_all_uses(callee) and callee not in self.facts.usage.dispatched
        return is_direct and keep.may(callee, keep.REMOVE)

    def count_sites(self, callee: MethodDef) -> int:
        return sum(self.facts.usage.sites.get(callee, {}).values())


def of_position(callee: MethodDef, call: Position) -> str | None:
    frames = call.frames()
    if any(frame.method is callee.origin for frame in frames):
        return "it is already on the path"
    return "the path is too deep" if len(frames) > _DEEPEST else None
