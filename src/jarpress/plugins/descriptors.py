"""Plugins that name their classes in a descriptor, which the host reads: `plugin.yml`, `plugin.xml` and the like."""

import re
from collections.abc import Iterator
from typing import Final

from jarpress.archive.entry import Entry
from jarpress.model.definitions import ClassDef
from jarpress.plugins.entry_points import Contents, EntryPoint, declarations
from jarpress.program.hierarchy import Program
from jarpress.support.text import printable, to_java

_NAME: Final = re.compile(r"[\w$]++(?:\.[\w$]++)*+")
_MAX_SEGMENTS: Final = 64
_INTELLIJ_DESCRIPTOR: Final = "META-INF/plugin.xml"
_DESCRIPTORS: Final = re.compile(
    "|".join(
        [
            r"(plugin|paper-plugin|bungee)\.yml",  # Bukkit, Paper, BungeeCord
            r"velocity-plugin\.json",
            r"(fabric|quilt)\.mod\.json",
            r"[^/]*mixins?[^/]*\.json",  # the configuration of a mod's mixins may name a plugin
            re.escape(_INTELLIJ_DESCRIPTOR),
        ]
    )
)
# Libraries often carry one of these, so they say nothing about an application that includes the library.
_DESCRIPTORS_WITHOUT_MAIN: Final = re.compile(
    "|".join(
        [
            r"(plugin|fragment)\.xml",  # Eclipse
            r"META-INF/maven/(plugin|extension)\.xml",
            r"META-INF/sisu/javax\.inject\.Named|META-INF/plexus/components\.xml",  # what Maven injects
            r"META-INF/gradle-plugins/[^/]+\.properties",
        ]
    )
)
# IntelliJ's descriptor includes others, with `config-file` and `xi:include`.
_INTELLIJ_ROOT: Final = b"<idea-plugin"
_INTELLIJ_ICONS: Final = "icons."  # a package that it leaves out of names, as in `icon="MyIcons.Action"`


def is_mixin(cls: ClassDef) -> bool:
    """A mod's host copies the code of such a class into one of its own, where it means something else."""
    return any(annotation.descriptor == "Lorg/spongepowered/asm/mixin/Mixin;" for annotation in cls.annotations)


def find_described(contents: Contents) -> Iterator[EntryPoint]:
    """Every class that a descriptor mentions counts, since each extension of a host may add keys that hold a class."""
    # An application that is built on IntelliJ's core, as Kotlin's compiler is, reads such files itself.
    may_be_plugin = not contents.has_main or any(entry.name == _INTELLIJ_DESCRIPTOR for entry in contents.resources)
    for entry in contents.resources:
        is_intellij = may_be_plugin and entry.name.endswith(".xml") and _INTELLIJ_ROOT in entry.data
        is_plugin_only = not contents.has_main and _DESCRIPTORS_WITHOUT_MAIN.fullmatch(entry.name)
        if is_intellij or is_plugin_only or _DESCRIPTORS.fullmatch(entry.name):
            yield from described_in(contents.program, entry)
        if is_intellij:
            yield from described_in(contents.program, entry, _INTELLIJ_ICONS)


def described_in(program: Program, entry: Entry, prefix: str = "") -> Iterator[EntryPoint]:
    reason = f"it is named in {printable(entry.name)}"
    for word in words_in(entry):
        for cls in classes_along(program, prefix + word):
            yield EntryPoint(cls, reason, declarations(program, cls))


def words_in(entry: Entry) -> list[str]:
    """The names in a text file, with their dots."""
    return list(dict.fromkeys(map(to_java, _NAME.findall(entry.data.decode(errors="replace")))))


def classes_along(program: Program, name: str) -> Iterator[ClassDef]:
    """The class that a dotted name starts with, and the nested classes that follow it. The rest may be a member."""
    current, separator = "", ""
    for segment in name.split(".", _MAX_SEGMENTS)[:_MAX_SEGMENTS]:
        current += separator + segment
        cls = program.classes.get(current)
        if cls is not None:
            yield cls
        separator = "/" if cls is None else "$"
