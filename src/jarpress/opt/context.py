"""The context of a pass over the whole program."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import final

from jarpress.analysis.call_sites import CallSites
from jarpress.analysis.cost import Pools
from jarpress.analysis.dispatch import Dispatch
from jarpress.analysis.inlining.shapes import Shape
from jarpress.facts.counts import Counts
from jarpress.facts.profile import Profile
from jarpress.facts.program_facts import ProgramFacts
from jarpress.mapping.lambda_sites import lambdas_of
from jarpress.mapping.model import Mapping
from jarpress.model.code import Code, LocalVariable
from jarpress.model.definitions import ClassDef, Definition, MethodDef
from jarpress.model.positions import Position
from jarpress.opt.listener import PassListener
from jarpress.shake.enqueuer import Enqueuer
from jarpress.ssa.ir import Graph
from jarpress.ssa.lift import lift
from jarpress.ssa.printer import graph_text
from jarpress.support.timing import Timing


@dataclass
class Naming:
    """Options for renaming. Renamed classes go into `package`; with `flatten`, into one package below it for each of
    their own.

    Without a `package` they stay in theirs. `taken` has entry names that no class may get.
    """

    renames: bool = True
    package: str | None = None
    flatten: bool = False
    mark: str = ""  # starts the new name of a class that stays in its package, where others may look for names
    class_words: list[str] = field(default_factory=list)
    member_words: list[str] = field(default_factory=list)
    package_words: list[str] = field(default_factory=list)
    earlier: Mapping | None = None
    taken: list[str] = field(default_factory=list)
    taken_by_lookups: set[str] = field(default_factory=set)  # names that no member may get
    adapts_strings_in: Callable[[str], bool] | None = None
    with_lines: bool = True
    with_source_files: bool = True
    source_file: str | None = None
    stamps: bool = False  # frames tell the build, in place of a source file


@dataclass(frozen=True)
class Settings:
    """The job's options, as far as passes need them."""

    is_enabled: Callable[[str], bool]  # takes a name of ProGuard's `-optimizations`
    for_speed: bool
    profile: Profile | None
    counts: Counts | None  # only for speed
    naming: Naming
    explains_removals: bool
    checks_graphs: bool
    dumped: list[MethodDef]  # printed after each pass
    explained: list[Definition]  # their inlining trees are put in words


@final
class Context:
    """The program, and the state that outlasts a pass. It is made from the Enqueuer of the first shake."""

    def __init__(
        self,
        enqueuer: Enqueuer,
        settings: Settings,
        program_facts: ProgramFacts,
        access_checked: dict[ClassDef, None],
        timing: Timing,
        listener: PassListener | None,
    ) -> None:
        self.program = program = enqueuer.program
        self.settings = settings
        self.program_facts = program_facts
        self.access_checked = access_checked  # classes that reach members by reflection with their own access rights
        self.decisions = enqueuer.decisions
        self.timing = timing
        self.listener = listener
        self.roots = enqueuer.roots
        self.frozen = enqueuer.frozen  # methods that do not link or verify in the input, with the reason
        self.field_names = enqueuer.field_names  # placeholder strings for the final names of fields
        self.source_files: dict[str, str | None] = {name: cls.source_file for name, cls in program.classes.items()}
        self.mapping = Mapping()
        self.mapping.lambdas = lambdas_of([cls for cls in program.classes.values() if cls in enqueuer.live])
        self.call_sites: CallSites | None = None
        self.shapes: dict[Code, Shape] = {}
        self.idle_bytes: dict[ClassDef, int] = {}  # of fields that some objects of a merged class do not use
        self.parameter_rows: dict[MethodDef, list[LocalVariable]] = {}
        self.null_receivers: set[Position] = set()  # where a call or access became a throw; without inlined frames
        self.dumps: list[str] = []
        self.explanations: list[str] = []
        self._fresh_names = 0
        self._pools = Pools(program.classes)
        self.note_shake(enqueuer)

    def note_shake(self, enqueuer: Enqueuer) -> None:
        self.instantiated = set(enqueuer.instantiated)
        self.class_literals = set(enqueuer.class_literals)
        self.emptied = {method for method in enqueuer.live if isinstance(method, MethodDef)} - enqueuer.running.keys()

    def dispatch(self) -> Dispatch:
        """The targets of virtual calls. The result is valid until the classes or their methods change."""
        return Dispatch(self.program, self.instantiated, self.class_literals)

    def pools(self) -> Pools:
        """The constant pools as they are now. The caller notes in the result what it adds to them."""
        self._pools = self._pools.renewed(self.program.classes)
        return self._pools

    def end_step(self, name: str) -> None:
        if self.listener is not None:
            self.listener.step_ended(name)

    def dump(self, graph: Graph, pass_name: str) -> None:
        self.dumps.append(f"{graph.method.describe()} after {pass_name}:\n{graph_text(graph)}")

    def dump_bodies(self, pass_name: str) -> None:
        for method in self.settings.dumped:
            is_present = self.program.classes.get(method.owner.name) is method.owner and method in method.owner.methods
            if is_present and method.code is not None and method not in self.frozen:
                self.dump(lift(method, method.code), pass_name)

    def fresh_name(self, stem: str) -> str:
        """A member name that no other has."""
        self._fresh_names += 1
        return f"{stem.strip('<>')}$jp{self._fresh_names}"
