"""From the input files to a program, and the entries that travel with it."""

import io
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import Final

from jarpress.archive.entry import Entry
from jarpress.archive.inputs import Inputs, read_inputs
from jarpress.archive.manifest import Manifest
from jarpress.classfile.format import NEWEST_VERSION, java_release
from jarpress.classfile.reader import read_class
from jarpress.model.definitions import ClassDef
from jarpress.pipeline.job import Job, Totals
from jarpress.pipeline.libraries import Libraries
from jarpress.program.hierarchy import Program
from jarpress.rules.bundled import bundled_rule_entries
from jarpress.rules.parser import parse_bundled
from jarpress.rules.target import check_target
from jarpress.support.diagnostics import Diagnostics, counted, some_of
from jarpress.support.errors import JarpressError
from jarpress.support.text import printable, to_java

# A class loader asks the JDK first, and for these packages the JDK's answer is always at hand.
_STANDARD_PACKAGES: Final = ("java/", "javax/", "org/w3c/", "org/xml/", "org/ietf/")
_MAX_NESTED_BYTES: Final = 256 << 20


@dataclass
class Loaded:
    """`groups` has the inputs of each `-outjars`, without the entries that became the program's classes.

    `opaque` classes are copied as they are, so all that they name has to stay. `sizes` has those of all class
    files, and `containers` the jar or folder that belongs to the `source` of each.
    """

    program: Program
    groups: dict[int, Inputs] = field(default_factory=dict)
    classes: list[ClassDef] = field(default_factory=list)
    opaque: list[ClassDef] = field(default_factory=list)
    modules: dict[int, ClassDef] = field(default_factory=dict)
    checksums: dict[str, int] = field(default_factory=dict)
    sizes: dict[ClassDef, int] = field(default_factory=dict)
    containers: dict[str, str] = field(default_factory=dict)
    before: Totals = field(default_factory=lambda: Totals(0, 0, 0, 0, 0))

    def copied_sizes(self) -> dict[ClassDef, int]:
        return {cls: self.sizes[cls] for cls in self.opaque if cls in self.sizes}

    def resources(self) -> list[Entry]:
        return [entry for inputs in self.groups.values() for entry in inputs.entries.values()]

    def manifests(self) -> list[Manifest]:
        return [inputs.manifest for inputs in self.groups.values() if inputs.manifest is not None]


def load(job: Job, libraries: Libraries, diagnostics: Diagnostics) -> Loaded:
    config = job.config
    loaded = Loaded(Program({}, libraries.load))
    for group in dict.fromkeys(entry.group for entry in config.inputs):
        own = [entry for entry in config.inputs if entry.group == group]
        loaded.groups[group] = read_inputs([(e.path, e.accepts if e.filters else None) for e in own], diagnostics)
    libraries.open(job)
    for group, inputs in loaded.groups.items():
        for name, entry in sorted(inputs.entries.items()):
            if name.endswith(".class") and not name.startswith("__MACOSX/"):
                cls = read_class(entry.data, f"{entry.source}: {printable(name)}")
                loaded.sizes[cls], loaded.containers[cls.source] = len(entry.data), entry.source
                loaded.checksums.setdefault(cls.name, zlib.crc32(entry.data))
                _place(loaded, libraries, group, name, cls)
            elif name.lower().endswith(".jar"):
                loaded.opaque += _nested_classes(entry)
        _read_bundled_rules(job, inputs, diagnostics)
    loaded.before = totals(loaded.sizes, sum(inputs.total_bytes for inputs in loaded.groups.values()))
    _check_versions(job, list(loaded.program.classes.values()), diagnostics)
    loaded.program.parents_first()  # refuses a cycle
    return loaded


def totals(sizes: dict[ClassDef, int], jar_bytes: int) -> Totals:
    methods, fields = sum(len(cls.methods) for cls in sizes), sum(len(cls.fields) for cls in sizes)
    return Totals(len(sizes), methods, fields, sum(sizes.values()), jar_bytes)


def _place(loaded: Loaded, libraries: Libraries, group: int, entry_name: str, cls: ClassDef) -> None:
    is_shadowed = cls.name.startswith(_STANDARD_PACKAGES) and libraries.is_in_jdk(cls.name)
    if cls.module is not None:
        loaded.modules.setdefault(group, cls)
        loaded.opaque.append(cls)
    elif to_java(entry_name) != f"{cls.name}.class" or is_shadowed or cls.name in loaded.program.classes:
        loaded.opaque.append(cls)
    else:
        loaded.program.classes[cls.name] = cls
        cls.group = group
        loaded.classes.append(cls)
        del loaded.groups[group].entries[entry_name]


def _nested_classes(entry: Entry) -> list[ClassDef]:
    source = f"{entry.source}: {printable(entry.name)}"
    try:
        with zipfile.ZipFile(io.BytesIO(entry.data)) as jar:
            members = [each for each in jar.infolist() if each.filename.endswith(".class")]
            if sum(each.file_size for each in members) > _MAX_NESTED_BYTES:
                raise JarpressError(
                    f"{source}: its classes inflate past the limit of {_MAX_NESTED_BYTES >> 20} MiB. "
                    "Leave it out with a filter, and add it to the output afterwards."
                )
            return [read_class(jar.read(each), f"{source}: {printable(each.filename)}") for each in members]
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError):
        return []  # a JVM could not load from it either


def _read_bundled_rules(job: Job, inputs: Inputs, diagnostics: Diagnostics) -> None:
    for entries in inputs.bundled_rules:
        by_name = {entry.name: entry for entry in entries}
        for name in bundled_rule_entries(by_name):
            parse_bundled(f"{by_name[name].source}: {printable(name)}", by_name[name].data, job.config, diagnostics)


def _check_versions(job: Job, classes: list[ClassDef], diagnostics: Diagnostics) -> None:
    if not classes:
        inputs = some_of([str(entry.path) for entry in job.config.inputs])
        raise JarpressError(f"{inputs}: there is no class to work on. Name the jars or class folders of a program.")
    newest = max(classes, key=lambda cls: cls.version)
    needed = java_release(newest.version)
    check_target(job.config, newest.version, diagnostics)
    if job.release is not None and job.release < needed:
        raise JarpressError(
            f"{newest.source}: needs Java {needed}, but --release asks for {job.release}, and jarpress does not "
            f"backport. Compile with --release {job.release} instead."
        )
    if newest.version > NEWEST_VERSION:
        count = counted(sum(cls.version > NEWEST_VERSION for cls in classes), "class")
        diagnostics.warn(
            f"{count} of Java {needed} (version {newest.version}), such as {newest.source}. jarpress knows "
            f"Java {java_release(NEWEST_VERSION)}, and goes on as if they were that. Test the output."
        )
