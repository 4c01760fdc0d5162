"""Finds the members that are used through a method handle, or implemented by a lambda."""

from typing import final

from jarpress.analysis.dispatch import Dispatch
from jarpress.facts import keep
from jarpress.model import opcodes as op
from jarpress.model.definitions import Member, MethodDef
from jarpress.model.descriptors import OBJECT
from jarpress.model.lambdas import lambda_of
from jarpress.model.mentions import parts_of
from jarpress.model.refs import Dynamic, Handle, MethodRef, Operand
from jarpress.program.resolution import resolve, resolve_method


@final
class Handles:
    """`members` are those members, with all that a handle of a virtual method can run."""

    def __init__(self, dispatch: Dispatch) -> None:
        self.members: set[Member] = set()
        for method in dispatch.program.methods():
            if method.code is not None:
                for operand in method.code.operands:
                    if operand is not None and isinstance(operand, (Dynamic, Handle)):
                        self._scan(dispatch, operand)

    def knows_all_uses(self, member: Member) -> bool:
        """Whether instructions of the program are all that uses the member."""
        return keep.may(member, keep.ASSUME_USES_KNOWN) and member not in self.members

    def _scan(self, dispatch: Dispatch, constant: Operand) -> None:
        program, made = dispatch.program, lambda_of(constant)
        members: list[Member | None] = [] if made is None else [resolve_method(program, made.interface_method())]
        for part in parts_of(constant):
            if isinstance(part, Handle):
                member = resolve(program, part.member)
                members.append(member)
                if isinstance(member, MethodDef) and isinstance(part.member, MethodRef) and member.is_virtual():
                    members += dispatch.targets(member.owner, op.INVOKEVIRTUAL, part.member, OBJECT, False).methods
        self.members.update([member for member in members if member is not None])
