"""The analyses that the passes over classes share. They are valid until the program changes."""

from typing import final

from jarpress.analysis.classes.initializers import Initializers
from jarpress.analysis.classes.type_tests import TestsOfClass, find_type_tests
from jarpress.analysis.classes.uses import ClassUses
from jarpress.analysis.mobility import Mobility
from jarpress.analysis.round_facts import RoundFacts
from jarpress.facts import keep
from jarpress.model.definitions import ClassDef, Member
from jarpress.opt.context import Context
from jarpress.opt.packages import depends_on_package


@final
class MergeAnalyses:
    """The analyses for merging, unboxing and folding classes."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.program = context.program
        self.facts = RoundFacts(context.dispatch(), context.program_facts)
        self._uses: ClassUses | None = None
        self._type_tests: dict[str, TestsOfClass] | None = None
        self.pools = context.pools()
        self.mobility = Mobility(context.program, self.pools)
        self.initializers = Initializers(self.facts)
        self._package_bound: dict[ClassDef, bool] = {}
        self._optional: dict[ClassDef, list[str]] = {}

    @property
    def uses(self) -> ClassUses:
        if self._uses is None:
            self._uses = ClassUses(self.program)
        return self._uses

    def tests_of(self, cls: ClassDef) -> TestsOfClass | None:
        """The tests in code that could tell a class without subtypes from its siblings."""
        if self._type_tests is None:
            self._type_tests = find_type_tests(self.program)
        return self._type_tests.get(cls.name)

    def depends_on_package(self, cls: ClassDef) -> bool:
        if cls not in self._package_bound:
            self._package_bound[cls] = depends_on_package(self.program, cls) or cls in self.context.access_checked
        return self._package_bound[cls]

    def optional_classes(self, cls: ClassDef) -> list[str]:
        if cls not in self._optional:
            self._optional[cls] = self.mobility.optional_classes(cls)
        return self._optional[cls]

    def may_rename(self, member: Member) -> bool:
        return self.context.settings.naming.renames and keep.may(member, keep.RENAME)
