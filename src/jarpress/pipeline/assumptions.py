"""`-assumenosideeffects`, `-assumevalues` and `-assumemayhavesideeffects`, as facts about members."""

import struct

from jarpress.facts import keep, values
from jarpress.facts.knowledge import Knowledge
from jarpress.facts.values import Value
from jarpress.model import opcodes as op
from jarpress.model.definitions import Member, MethodDef
from jarpress.model.descriptors import OBJECT, kind_of
from jarpress.model.refs import number
from jarpress.pipeline.first_shake import Traced
from jarpress.program.hierarchy import Program
from jarpress.rules.config import AssumptionKind, Configuration
from jarpress.rules.specs import AssumedValue
from jarpress.shake.analyses.keep_rules import reason_of


def note_assumptions(config: Configuration, traced: Traced, knowledge: Knowledge) -> None:
    enqueuer = traced.enqueuer
    in_libraries = [each for each in enqueuer.live if isinstance(each, Member) and each.owner.is_library]
    for rule in config.assumptions:
        matched = {
            member: spec for member in in_libraries if (spec := traced.matcher.matches_member(rule.spec, member))
        }
        for match in traced.matcher.matches(rule.spec, include_library=True):
            matched |= match.matched_by
        for member, spec in matched.items():
            # An assumption holds for the member, and would be lost with it.
            keep.forbid(member, keep.INLINE | keep.CHANGE_SIGNATURE, reason_of(rule))
            if rule.kind is AssumptionKind.MAY_HAVE_SIDE_EFFECTS:
                knowledge.assumed_effectful.add(member)
            elif rule.kind is AssumptionKind.NO_SIDE_EFFECTS and member.name != "<init>":
                knowledge.assumed_harmless.add(member)
            descriptor = member.proto.result if isinstance(member, MethodDef) else member.descriptor
            if spec.value is not None and (value := _value(enqueuer.program, spec.value, kind_of(descriptor))):
                knowledge.assumed_values[member] = value
    knowledge.assumed_harmless -= knowledge.assumed_effectful


def _value(program: Program, assumed: AssumedValue, kind: int) -> Value | None:
    if assumed.static_field is not None:
        cls = program.find(assumed.static_field[0])
        constants = [each.constant for each in (cls.fields if cls else []) if each.name == assumed.static_field[1]]
        value = values.constant_value(constants[0]) if constants and constants[0] is not None else None
        return value if value is not None and value.kind == kind else None
    if kind == op.REFERENCE and assumed.is_null:
        return values.NULL
    if kind == op.REFERENCE:
        return values.reference(OBJECT, values.NOT_NULL) if assumed.is_not_null else None
    low, high = assumed.bounds or (0, -1)
    if kind == op.INT:
        return values.int_range(low, high) if low <= high else None
    if kind == op.LONG:
        return values.constant_value(number(kind, low)) if low == high and -(1 << 63) <= low < 1 << 63 else None
    real = float(low) if low == high else assumed.real
    if kind == op.VOID or real is None or (kind == op.FLOAT and abs(real) > 3.4e38):
        return None
    return values.constant_value(number(kind, int.from_bytes(struct.pack(">f" if kind == op.FLOAT else ">d", real))))
