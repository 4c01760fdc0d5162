"""Drops the generic signatures and `throws` clauses of members that reflection does not reach.

    static <T> List<T> read() throws IOException      static List read()

Legal when the member could be renamed and changed anyway, and nothing lists the members of its class. Instance fields,
annotated members and the methods of interfaces are left, since binders and proxies often find those without a rule.
"""

from typing import Final

from jarpress.facts import keep
from jarpress.model.definitions import FieldDef, Member, MethodDef
from jarpress.opt.context import Context
from jarpress.opt.externally_visible import exposed_classes

_CHANGES: Final = keep.REMOVE | keep.RENAME | keep.CHANGE_SIGNATURE | keep.DROP_SIGNATURE


def drop_unread_attributes(context: Context) -> None:
    if not context.settings.naming.renames:
        return
    program = context.program
    exposed = exposed_classes(program)
    # The signature of a local class may name the type parameters of the method around it.
    enclosing = {cls.enclosing_class for cls in program.classes.values() if cls.enclosing_method is not None}
    for cls in program.classes.values():
        if cls in exposed or cls.name in enclosing or not keep.may(cls, keep.ADD_METHODS | keep.EDIT_CODE):
            continue
        members = [member for member in cls.members() if _has_attributes(member) and _is_unread(member)]
        if members and context.decisions.allow(cls, "drop the signatures of members", "reflection does not reach them"):
            for member in members:
                member.signature = None
                if isinstance(member, MethodDef):
                    member.exceptions = []


def _has_attributes(member: Member) -> bool:
    return member.signature is not None or (isinstance(member, MethodDef) and bool(member.exceptions))


def _is_unread(member: Member) -> bool:
    is_bound = not member.is_static() and (isinstance(member, FieldDef) or member.owner.is_interface())
    is_annotated = bool(member.annotations or member.type_annotations)
    if isinstance(member, MethodDef):
        is_annotated = is_annotated or bool(member.visible_parameter_annotations)
    return not is_bound and not is_annotated and keep.may(member, _CHANGES)
