"""The first trace of a program, in which rules and reflection are turned into roots and lost permissions."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from jarpress.archive.services import SERVICES_FOLDER, parse_providers
from jarpress.facts import keep
from jarpress.facts.decisions import Decisions
from jarpress.model.definitions import ClassDef, Definition, MethodDef
from jarpress.pipeline.direct_reflection import DirectReflection
from jarpress.pipeline.entry_points import is_application, keep_entry_points
from jarpress.pipeline.graal_metadata import read_metadata
from jarpress.pipeline.job import Job
from jarpress.pipeline.loading import Loaded
from jarpress.pipeline.traces import check_trace
from jarpress.rules.matching import Matcher
from jarpress.shake.analyses.attributes import Attributes
from jarpress.shake.analyses.bootstraps import Bootstraps
from jarpress.shake.analyses.caution import Caution
from jarpress.shake.analyses.enums import Enums
from jarpress.shake.analyses.keep_rules import KeepRules
from jarpress.shake.analyses.name_strings import NameStrings
from jarpress.shake.analyses.natives import Natives
from jarpress.shake.analyses.observed import Observed
from jarpress.shake.analyses.reflection import Reflection
from jarpress.shake.analyses.serialization import Serialization
from jarpress.shake.analyses.services import Services
from jarpress.shake.attribute_policy import INNER_CLASSES, AttributePolicy
from jarpress.shake.enqueuer import Analysis, Enqueuer
from jarpress.shake.proto.protobuf import Protobuf
from jarpress.shake.proto.runtime import find_runtimes
from jarpress.shake.proto.traces import ProtoTraces
from jarpress.shake.resources import Resources
from jarpress.shake.roots import Cause, Roots
from jarpress.support.diagnostics import Diagnostics, counted, some_of
from jarpress.support.errors import JarpressError
from jarpress.support.text import printable, to_java
from jarpress.support.timing import Timing

CLASS_NAME_IN_TEXT: Final = re.compile(rb"[\w$]+(?:\.[\w$]+)*")
_SERVICE_FILE: Final = re.compile(rf"(?:META-INF/versions/\d+/)?{SERVICES_FOLDER}([^/]+)")
_DEBUG_TABLES: Final = ("LocalVariableTable", "LocalVariableTypeTable", "RuntimeVisibleTypeAnnotations")
_NO_ENTRY_POINT: Final = "Name the entry point with --main, keep a library's API with --library, or give --rules."


@dataclass(frozen=True)
class Cost:
    """What caution kept beyond the rest: `names` are those of needed classes and members."""

    classes: int
    members: int
    names: int


@dataclass
class Traced:
    enqueuer: Enqueuer
    matcher: Matcher
    policy: AttributePolicy
    reflection: Reflection
    resources: Resources
    seeds: list[Definition]
    only_declared: list[MethodDef]
    caution: Cost | None
    decisions: Decisions


def trace(job: Job, loaded: Loaded, timing: Timing, diagnostics: Diagnostics) -> Traced:
    config, program = job.config, loaded.program
    policy = _policy(job)
    with_debug_tables = policy.keeps_parameter_names or any(map(policy.is_asked_for, _DEBUG_TABLES))
    enqueuer = Enqueuer(program, Roots(), with_debug_tables)
    resources = Resources([to_java(entry.name) for entry in loaded.resources()])
    reflection = Reflection(enqueuer, resources, config.obfuscate, is_application(job, loaded))
    with timing.section("roots"):
        protobufs = [Protobuf(enqueuer, each, config, policy, reflection) for each in find_runtimes(program)]
        keep_rules = [rule for rule in config.keep_rules if not any(each.supersedes(rule) for each in protobufs)]
        matcher = Matcher(program.classes, program.find, full_mode=config.full_mode)
        _apply_switches(enqueuer, job, loaded)
        layouts = keep_entry_points(enqueuer, job, loaded)
        rules = KeepRules(enqueuer, replace(config, keep_rules=keep_rules), matcher)
        if not enqueuer.roots.live:
            remedy = "Add a -keep option that matches a class." if job.proguard_style else _NO_ENTRY_POINT
            raise JarpressError(f"Nothing is kept, so the output would be empty. {remedy}")
    is_serializing = not job.proguard_style and not is_application(job, loaded)
    serialization = Serialization(enqueuer, policy, active=is_serializing)
    observed = Observed(enqueuer, reflection.keeper, policy, serialization)
    proto_traces = ProtoTraces(enqueuer, protobufs, observed, reflection)
    _add_observations(observed, proto_traces, job, loaded, diagnostics)
    decisions, services = Decisions(job.fuel, job.is_logging), Services(enqueuer, _providers(loaded))
    direct = DirectReflection(job, loaded, reflection, services, decisions)
    analyses = [
        rules,
        *direct.analyses,
        services,
        Enums(enqueuer),
        Natives(enqueuer),
        *layouts,
        Bootstraps(enqueuer),
        NameStrings(enqueuer, config, matcher),
        *[analysis for each in protobufs for analysis in each.analyses],
        *([proto_traces] if protobufs and job.traces else []),
        observed,
        reflection,
        serialization,
        Attributes(enqueuer, policy),
    ]
    enqueuer.run(analyses, timing)
    if direct.stop_waiting():
        enqueuer.run(analyses, timing)
    cost = None
    if job.is_cautious() and reflection.unresolved:
        cost = _cost_of([*analyses, Caution(enqueuer, reflection, _words_in_resources(loaded))], enqueuer, timing)
    direct.finish()
    for each in protobufs:
        each.finish()
    _note_unshrunk_messages(protobufs, job, diagnostics)
    only_declared = [method for method in observed.only_declared if method not in enqueuer.running]
    return Traced(enqueuer, matcher, policy, reflection, resources, list(rules.seeds), only_declared, cost, decisions)


def _note_unshrunk_messages(protobufs: list[Protobuf], job: Job, diagnostics: Diagnostics) -> None:
    kinds = {
        "of the full runtime": [cls for each in protobufs for cls in each.full_runtime.messages],
        "in a shape that jarpress does not know": [cls for each in protobufs for cls in each.fields.unrecognized],
    }
    parts = []
    for kind, classes in kinds.items():
        names = sorted(printable(cls.describe()) for cls in classes if not job.config.dont_note.accepts(cls.name))
        parts += [f"{counted(len(names), 'message')} {kind} ({some_of(names, 2)})"] if names else []
    if parts:
        diagnostics.note(
            f"Protobuf finds members by name in {' and '.join(parts)}, so those members stay as they are. "
            "Only what protoc writes for --java_out=lite:FOLDER is shrunk by its schema."
        )


def _add_observations(
    observed: Observed, proto_traces: ProtoTraces, job: Job, loaded: Loaded, diagnostics: Diagnostics
) -> None:
    for recorded in job.traces:
        check_trace(recorded, loaded, diagnostics)
        source = f"the trace {Path(recorded.source).name}"
        observed.add(proto_traces.sift(sorted(recorded.facts), source), source)
    for entry in [] if job.proguard_style else loaded.resources():
        for condition, facts in read_metadata(entry, diagnostics):
            observed.add(facts, printable(entry.name), condition)


def _cost_of(analyses: list[Analysis], enqueuer: Enqueuer, timing: Timing) -> Cost:
    needed = {each: keep.may(each, keep.RENAME) for each in enqueuer.live}
    enqueuer.run(analyses, timing)
    added = [each for each in enqueuer.live if each not in needed and each.forbidden != -1]
    classes = sum(isinstance(each, ClassDef) for each in added)
    names = sum(was_free and not keep.may(each, keep.RENAME) for each, was_free in needed.items())
    return Cost(classes, len(added) - classes, names)


def _words_in_resources(loaded: Loaded) -> list[str]:
    """As in a properties file or a template. Service files and GraalVM's have their own readers."""
    skipped = (SERVICES_FOLDER, "META-INF/native-image/")
    texts = [each.data for each in loaded.resources() if not each.name.startswith(skipped) and b"\0" not in each.data]
    return list(dict.fromkeys(word[0].decode() for text in texts for word in CLASS_NAME_IN_TEXT.finditer(text)))


def _policy(job: Job) -> AttributePolicy:
    config = job.config

    def is_asked_for(attribute: str) -> bool:
        # ProGuard drops attributes only when it obfuscates. With their names, classes keep their simple names.
        is_implied = not config.obfuscate and (job.proguard_style or attribute == INNER_CLASSES)
        return is_implied or config.keeps_attribute(attribute)

    policy = AttributePolicy(is_asked_for, trusts_rules=job.proguard_style, only_on_kept=config.full_mode)
    policy.keeps_parameter_names = config.keep_parameter_names or job.is_library
    policy.serves_compilers = job.is_library
    policy.knows_nesting_reads = bool(job.traces)
    return policy


def _apply_switches(enqueuer: Enqueuer, job: Job, loaded: Loaded) -> None:
    config, classes = job.config, loaded.program.classes
    unshrunk = Cause("of -dontshrink")
    for cls in classes.values():
        for definition in [cls, *cls.members()]:
            if job.proguard_style and not config.allow_access_modification:
                keep.forbid(definition, keep.CHANGE_ACCESS, "-allowaccessmodification is not given")
            if not config.shrink:
                keep.forbid(definition, keep.REMOVE | keep.OPTIMIZE | keep.ASSUME_SUBTYPES_KNOWN, unshrunk.text)
                enqueuer.roots.live[definition] = enqueuer.roots.instantiated[cls] = unshrunk
        if config.keep_package_names.accepts(cls.package()):
            keep.forbid(cls, keep.REPACKAGE, "of -keeppackagenames")
        if cls.name.endswith("/package-info"):
            keep.forbid(cls, keep.NAME | keep.DISSOLVE, "it stands for its package")
    if config.keep_kotlin_metadata and "kotlin/Metadata" in classes:
        enqueuer.keep_whole(classes["kotlin/Metadata"], Cause("of -keepkotlinmetadata"))
    for entry in loaded.resources():
        if config.adapt_resource_file_contents.accepts(entry.name):
            for word in CLASS_NAME_IN_TEXT.findall(entry.data):
                if named := classes.get(word.decode().replace(".", "/")):
                    keep.forbid(named, keep.DISSOLVE, "a resource has its name")


def _providers(loaded: Loaded) -> dict[str, list[str]]:
    providers: dict[str, list[str]] = {}
    for entry in sorted(loaded.resources(), key=lambda each: each.name):
        if service := _SERVICE_FILE.fullmatch(entry.name):
            names = [to_java(name).replace(".", "/") for name in parse_providers(entry.data)]
            providers.setdefault(to_java(service[1]).replace(".", "/"), []).extend(names)
    return providers
