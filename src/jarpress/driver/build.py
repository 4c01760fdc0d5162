"""One build, from reading the input up to the files that it would write."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final

from jarpress.driver import pass_table
from jarpress.driver.first_shake import ShakeResult, first_shake
from jarpress.driver.input.libraries import Libraries
from jarpress.driver.input.loaded import Loaded
from jarpress.driver.input.loading import load, totals
from jarpress.driver.input.profiles import check_profile
from jarpress.driver.job import BuildResult, Job, Outcome
from jarpress.driver.lambda_names import in_terms_of
from jarpress.driver.messages import report_gaps
from jarpress.driver.naming import naming_for
from jarpress.driver.output import reports
from jarpress.driver.output.decision_log import render_log
from jarpress.driver.output.emission import emit_classes
from jarpress.driver.output.merged_manifest import ManifestReads
from jarpress.driver.output.packing import pack
from jarpress.driver.reflective_uses import Protections, protections_of
from jarpress.driver.roots.assumptions import assumed_facts
from jarpress.driver.roots.entry_points import runs_alone
from jarpress.driver.unused_resources import remove_other_platforms, remove_unused_resources
from jarpress.facts.counts import Counts
from jarpress.facts.trace import merged
from jarpress.mapping.writer import render as render_mapping
from jarpress.model import refs
from jarpress.model.definitions import ClassDef, Definition, Member
from jarpress.opt.context import Context, Settings
from jarpress.reflection.scanning import may_list_own_jar
from jarpress.rules.config import Destination
from jarpress.rules.render import render as render_configuration
from jarpress.shake.analyses.copied import dead_variants
from jarpress.shake.pruner import prune
from jarpress.shake.why import causes_of, why_kept
from jarpress.support.diagnostics import Diagnostics
from jarpress.support.timing import Timing
from jarpress.verify.linking import declaration_problem

Progress = Callable[[str], None]
FIRST_SHAKE: Final = "first shake"


@contextmanager
def session() -> Iterator[Libraries]:
    """The scope of one run: it opens the libraries, and drops the interned references at the end.

    The cyclic collector is off meanwhile. It would take longer than the passes, and nearly all objects stay alive.
    """
    with refs.RUN_LOCK, closing(Libraries()) as libraries:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            yield libraries
        finally:
            refs.forget_all()
            if was_collecting:
                gc.enable()


class Build:
    """Runs the stages of one job, and collects its files."""

    def __init__(self, job: Job, diagnostics: Diagnostics, progress: Progress | None) -> None:
        self.job = job
        self.diagnostics = diagnostics
        self.progress = progress
        self.timing = Timing()
        self.files: dict[Path, bytes] = {}
        self.printed: list[str] = []
        self.causes: dict[Definition, list[str]] = {}  # of the explained definitions that are reachable
        self._undefinable: set[ClassDef] = set()
        self._is_scanned = False
        self.protections: Protections = {}  # what trusted rules and traces keep
        self._manifest_reads: ManifestReads | None = None

    def stage(self, name: str) -> Timing:
        if self.progress is not None:
            self.progress(name)
        return self.timing.section(name.lower())

    def run(self) -> BuildResult:
        with session() as libraries:
            result = self._run(libraries)
        self._undefinable, self._manifest_reads = set(), None  # they would keep the whole program in memory
        return result

    def optimize(self, loaded: Loaded, explained: list[Definition]) -> Context:
        """Shrinks and optimizes the program."""
        self.job = in_terms_of(loaded.program, self.job)
        job, config, program = self.job, self.job.config, loaded.program
        if job.profile is not None:
            check_profile(job.profile, program)
        with self.stage("Shrinking"):
            shaken = first_shake(job, loaded, self.timing, self.diagnostics)
            for plugin in shaken.plugins:
                plugin.report()
            for cls in loaded.opaque:
                shaken.enqueuer.missing.pop(cls.name, None)
            self._report_on(shaken)
            self.protections = protections_of(shaken.enqueuer) if job.trusts_rules else {}
            live_ones = [definition for definition in explained if definition in shaken.enqueuer.live]
            self.causes = {definition: causes_of(shaken.enqueuer, definition) for definition in live_ones}
            if job.dialect.merges_manifests and any(
                len(inputs.input_manifests) > 1 for inputs in loaded.groups.values()
            ):
                self._manifest_reads = ManifestReads(loaded, shaken.reflection, self.diagnostics)
            remove_unused_resources(job, loaded, shaken.reflection)
            remove_other_platforms(job, loaded)
            shaken.reflection.release()
            self._is_scanned = may_list_own_jar(shaken.enqueuer) or not runs_alone(job, loaded)
            loaded.drop_variants(dead_variants(shaken.enqueuer, list(loaded.variants)))
            to_discard = [(rule, reports.matched_by(shaken, rule)) for rule in config.check_discard]
            live = [cls for cls in program.classes.values() if cls in shaken.enqueuer.live]
            self._undefinable = {cls for cls in live if declaration_problem(program, cls) is not None}
            context = self._context(loaded, shaken, explained)
            if job.reporter is not None:
                job.reporter.watch(loaded, context)
            with self.timing.section("prune"):
                prune(shaken.enqueuer, shaken.policy)
            context.end_step(FIRST_SHAKE)
            pass_table.run_passes(context, pass_table.PREPARE)
        if config.optimize:
            with self.stage("Optimizing"):
                pass_table.run_passes(context, pass_table.OPTIMIZE)
        pass_table.run_passes(context, pass_table.CONCLUDE)
        reports.check_discarded(program, to_discard)
        return context

    def _run(self, libraries: Libraries) -> BuildResult:
        job, config = self.job, self.job.config
        with self.stage("Reading"):
            loaded = load(job, libraries, self.diagnostics)
        declared: dict[Definition, list[Member]] = {cls: cls.members() for cls in loaded.classes if job.check}
        context = self.optimize(loaded, [])
        with self.stage("Naming"):
            pass_table.run_passes(
                context, [*pass_table.RENAME, *pass_table.FINISH] if config.obfuscate else pass_table.FINISH
            )
            self._deliver(config.print_mapping, lambda: render_mapping(context.mapping))
        with self.stage("Verifying"):
            classes = emit_classes(context, self._undefinable)
        with self.stage("Compressing"):
            if self._manifest_reads is not None:
                self._manifest_reads.merge(classes)
            jars = pack(job, loaded, classes, context.settings.counts, self._is_scanned)
        self.files |= jars
        if job.reporter is not None:
            job.reporter.note_output(classes)
        sizes = {cls: len(data) for cls, data in classes.items()} | loaded.copied_sizes()
        after = totals(sizes, sum(map(len, jars.values())))
        log = context.decisions.log
        if job.log is not None:
            self.files[job.log] = render_log(log, context.mapping.lambdas)
        outcome = Outcome(loaded.before, after, {}, self.printed + context.dumps)
        return BuildResult(outcome, self.files, log, declared, pass_table.options())

    def _context(self, loaded: Loaded, shaken: ShakeResult, explained: list[Definition]) -> Context:
        job, enqueuer = self.job, shaken.enqueuer
        settings = Settings(
            is_enabled=job.config.optimization_enabled,
            for_speed=job.for_speed,
            profile=job.profile,
            counts=Counts(merged(job.traces)) if job.for_speed and job.traces else None,
            naming=naming_for(
                job,
                loaded,
                [*shaken.resources.absent_classes, *enqueuer.missing],
                shaken.resources.member_names,
                job.keeps_unknown() and bool(shaken.reflection.loads.unknown),
            ),
            explains_removals=job.dialect.explains_failures,
            checks_graphs=bool(os.environ.get("JARPRESS_DEBUG")),
            dumped=[] if job.dump is None else reports.methods_named(loaded.program, job.dump),
            explained=explained,
        )
        assumed, access_checked = assumed_facts(job.config, shaken), shaken.reflection.access_checked_callers
        return Context(enqueuer, settings, assumed, access_checked, self.timing, job.reporter)

    def _report_on(self, shaken: ShakeResult) -> None:
        config = self.job.config
        report_gaps(shaken, self.job, self.diagnostics)
        self._deliver(config.print_configuration, lambda: render_configuration(config))
        self._deliver(config.print_seeds, lambda: reports.seeds_text(shaken))
        self._deliver(config.print_usage, lambda: reports.usage_text(shaken))
        for rule in config.why_kept:
            self.printed += [why_kept(shaken.enqueuer, definition) for definition in reports.matched_by(shaken, rule)]

    def _deliver(self, destination: Destination | None, text: Callable[[], str]) -> None:
        if destination is not None and destination.path is None:
            self.printed.append(text())
        elif destination is not None and destination.path is not None:
            self.files[destination.path] = text().encode("utf-8", "backslashreplace")
