"""The manifest attributes that a program reads through a `Package`, such as its title and version."""

from __future__ import annotations

from functools import partial
from typing import final

from jarpress.facts import keep
from jarpress.flow import values as v
from jarpress.flow.calls import Call
from jarpress.flow.texts import WILDCARD
from jarpress.flow.values import Value
from jarpress.jdk.reflection import PACKAGE_ATTRIBUTES, Row
from jarpress.model import opcodes as op
from jarpress.model.definitions import ClassDef
from jarpress.model.refs import MethodRef
from jarpress.reflection.sites import Sites, program_class
from jarpress.shake.roots import Cause
from jarpress.ssa.ir import Node


@final
class PackageAttributes:
    """`read` has the attributes that can be asked of each class's package, and `read_of_any` those that can be asked
    of a class that is left to the rules."""

    def __init__(self, sites: Sites) -> None:
        self.read: dict[ClassDef, dict[str, None]] = {}
        self.read_of_any: dict[str, None] = {}
        self._sites = sites

    def add(self, call: Call, row: Row) -> None:
        self._note(call, row, call.target.name)

    def add_printing(self, call: Call, row: Row) -> None:
        """For a call that returns a `Package`. Unless that is only asked questions, it may be turned into text."""
        node = call.node
        if node is None or not all(_only_asks(user, node) for user in node.users):
            self._note(call, row, "toString")

    def add_lookup(self, call: Call) -> None:
        """For a call that finds a package by its name."""
        cause = self._sites.cause(call, "has its package found")
        self._sites.solver.texts.watch(self._sites.text(call, len(call.operands) - 1), partial(self._find, cause))

    def _find(self, cause: Cause, names: list[str]) -> None:
        packages = {name.replace(".", "/") for name in names if WILDCARD not in name}
        for cls in self._sites.program.classes.values() if packages else []:
            if cls.package() in packages:
                keep.forbid(cls, keep.REPACKAGE | keep.DISSOLVE, cause.as_reason())

    def _note(self, call: Call, row: Row, getter: str) -> None:
        sites = self._sites
        action = partial(self._read, sites.cause(call, "has its package's attributes read"), getter)
        sites.apply(sites.cell(call, row.subject), f"attributes {getter}", action, sites.solver.nothing)

    def _read(self, cause: Cause, getter: str, value: Value) -> int:
        cls, attributes = program_class(value), dict.fromkeys(PACKAGE_ATTRIBUTES[getter])
        if cls is not None:
            self._sites.keeper.keep_package(cause, cls)
            self.read.setdefault(cls, {}).update(attributes)
        elif value.is_marker(v.VAGUE):
            self.read_of_any.update(attributes)
        return 0


def _only_asks(user: Node, package: Node) -> bool:
    ref = user.operand
    if isinstance(ref, MethodRef):
        return ref.owner == "java/lang/Package" and ref.name != "toString" and user.args[0] is package
    return user.op == op.IFNULL or user.op == op.IFNONNULL
