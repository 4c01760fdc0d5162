"""The first shake, in which rules, traces and reflection are turned into roots and lost permissions."""

from dataclasses import dataclass, replace
from pathlib import Path

from jarpress.driver.direct_reflection import DirectReflection, direct_reflection
from jarpress.driver.input.loaded import Loaded
from jarpress.driver.input.traces import check_trace
from jarpress.driver.job import Job
from jarpress.driver.roots.entry_points import input_analyses, keep_entry_points, main_class, runs_alone
from jarpress.driver.roots.outside_entries import keep_outside_entries, main_class_hint
from jarpress.driver.roots.resource_contents import all_providers
from jarpress.driver.roots.scope import program_scope
from jarpress.driver.roots.switches import apply_switches, attribute_policy
from jarpress.facts.decisions import Decisions
from jarpress.model.definitions import Definition, MethodDef
from jarpress.plugins.interface import Host, Plugin
from jarpress.plugins.table import is_for_compiler, start_plugins
from jarpress.reflection.analysis import Reflection
from jarpress.reflection.class_files import ClassFileReaders
from jarpress.reflection.recorded import Observed, with_listed_members_usable
from jarpress.reflection.resources import Resources
from jarpress.rules.matching import Matcher
from jarpress.shake.analyses.attributes import Attributes
from jarpress.shake.analyses.bootstraps import Bootstraps
from jarpress.shake.analyses.enums import Enums
from jarpress.shake.analyses.fork_join import ForkJoin
from jarpress.shake.analyses.interning import Interning
from jarpress.shake.analyses.keep_rules import KeepRules
from jarpress.shake.analyses.name_strings import NameStrings
from jarpress.shake.analyses.natives import Natives
from jarpress.shake.analyses.serialization import Serialization
from jarpress.shake.analyses.services import Services
from jarpress.shake.attribute_policy import AttributePolicy
from jarpress.shake.enqueuer import Analysis, Enqueuer
from jarpress.shake.roots import Roots
from jarpress.support.diagnostics import Diagnostics
from jarpress.support.errors import JarpressError
from jarpress.support.text import to_java
from jarpress.support.timing import Timing


@dataclass
class ShakeResult:
    """What the first shake has found. Nothing is removed yet."""

    enqueuer: Enqueuer
    matcher: Matcher
    policy: AttributePolicy
    reflection: Reflection
    resources: Resources
    plugins: list[Plugin]
    seeds: list[Definition]
    only_declared: list[MethodDef]


def first_shake(job: Job, loaded: Loaded, timing: Timing, diagnostics: Diagnostics) -> ShakeResult:
    with timing.section("roots"):
        shake = _FirstShake(job, loaded, diagnostics)
    shake.observe(diagnostics)
    return shake.run(timing)


class _FirstShake:
    """Sets up the Enqueuer with its roots and analyses, and runs it."""

    def __init__(self, job: Job, loaded: Loaded, diagnostics: Diagnostics) -> None:
        """Sets the roots."""
        config, program = job.config, loaded.program
        self.job, self.loaded = job, loaded
        self.policy = policy = attribute_policy(job)
        self.enqueuer = enqueuer = Enqueuer(
            program, Roots(), Decisions(job.fuel, job.is_logging), policy.needs_debug_tables()
        )
        self.matcher = Matcher(program.classes, program.find, full_mode=config.full_mode)
        self.resources = Resources(
            [to_java(file.name) for file in loaded.resources() if not is_for_compiler(file.name)]
        )
        scope = program_scope(job, loaded)
        self.reflection = Reflection(enqueuer, self.resources, scope, policy)
        has_main = main_class(job, loaded) is not None
        self.class_files = ClassFileReaders(enqueuer, policy, scope, self.reflection.loads, has_main)
        is_shared = not (job.dialect.trusts_rules or runs_alone(job, loaded))
        self.serialization = Serialization(enqueuer, policy, is_shared, self.reflection.models.streams.add)
        self.observed = Observed(enqueuer, self.reflection.keeper, policy, self.serialization, not scope.widens)

        apply_switches(enqueuer, job, loaded)
        host = Host(
            config=config,
            dialect=job.dialect,
            keeps_unknown=job.keeps_unknown(),
            inputs=list(loaded.groups.values()),
            resources=loaded.resources(),
            folders=loaded.roots,
            has_main=has_main,
            entry_points=loaded.entry_points,
            api=keep_entry_points(enqueuer, job, loaded),
            enqueuer=enqueuer,
            attributes=policy,
            reflection=self.reflection,
            recorded=self.observed,
            diagnostics=diagnostics,
        )
        keep_outside_entries(host)
        self.entry_points = input_analyses(enqueuer, loaded)
        self.plugins = start_plugins(host)
        rules = [rule for rule in config.keep_rules if not any(plugin.supersedes(rule) for plugin in self.plugins)]
        self.rules = KeepRules(enqueuer, replace(config, keep_rules=rules), self.matcher, job.keeps_unknown())
        if not enqueuer.roots.live:
            remedy = f"{job.dialect.no_roots_remedy} {main_class_hint(job, loaded)}".rstrip()
            raise JarpressError(f"Nothing is kept, so the output would be empty. {remedy}")
        self.services = Services(enqueuer, all_providers(loaded))

    def observe(self, diagnostics: Diagnostics) -> None:
        """Takes in the traces."""
        for recorded in self.job.traces:
            check_trace(recorded, self.loaded, diagnostics)
            source = f"the trace {Path(recorded.source).name}"
            facts = sorted(recorded.facts)
            for plugin in self.plugins:
                facts = plugin.sift(facts, source)
            self.observed.add(with_listed_members_usable(facts) if self.job.keeps_unknown() else facts, source)

    def run(self, timing: Timing) -> ShakeResult:
        job, enqueuer, reflection = self.job, self.enqueuer, self.reflection
        direct = direct_reflection(job, self.loaded, reflection, self.services)
        analyses = self._analyses(direct)
        enqueuer.run(analyses, timing)
        if direct is not None and direct.stop_waiting():
            enqueuer.run(analyses, timing)
        reflection.finish(job.config.obfuscate)
        self.serialization.finish()
        if direct is not None:
            direct.finish()
        for plugin in self.plugins:
            plugin.finish()
        return ShakeResult(
            enqueuer=enqueuer,
            matcher=self.matcher,
            policy=self.policy,
            reflection=reflection,
            resources=self.resources,
            plugins=self.plugins,
            seeds=list(self.rules.seeds),
            only_declared=[method for method in self.observed.only_declared if method not in enqueuer.running],
        )

    def _analyses(self, direct: DirectReflection | None) -> list[Analysis]:
        """In the order in which they hear of events. Direct calls take away work from services and reflection."""
        enqueuer = self.enqueuer
        return [
            self.rules,
            *([] if direct is None else [direct.calls]),
            self.services,
            Enums(enqueuer),
            Natives(enqueuer),
            *([Interning(enqueuer)] if self.job.keeps_unknown() else []),
            ForkJoin(enqueuer),
            *self.entry_points,
            Bootstraps(enqueuer),
            NameStrings(enqueuer, self.job.config, self.matcher),
            *[analysis for plugin in self.plugins for analysis in plugin.analyses()],
            self.observed,
            self.class_files,
            self.reflection,
            self.serialization,
            Attributes(enqueuer, self.policy),
        ]
