"""Turns a job's options into the settings for renaming."""

import base64
import hashlib
from pathlib import Path

from jarpress.driver.input.loaded import Loaded
from jarpress.driver.job import Job
from jarpress.driver.roots.entry_points import runs_alone
from jarpress.mapping.reader import read_mapping
from jarpress.opt.context import Naming
from jarpress.rules.dictionaries import read_dictionary
from jarpress.support.text import to_java


def naming_for(job: Job, loaded: Loaded, absent_classes: list[str], member_names: set[str], loads_any: bool) -> Naming:
    """The settings for renaming. If the program `loads_any` class by an unknown name, no class may get a name that a
    script's variable or the like could have."""
    config = job.config
    naming = Naming(renames=config.obfuscate, source_file=config.rename_source_file)
    if not config.repackage:
        naming.package = None
    elif config.repackage_classes is not None:
        naming.package = config.repackage_classes
    elif config.flatten_package_hierarchy is not None:
        naming.package, naming.flatten = config.flatten_package_hierarchy, True
    elif job.dialect.flattens_packages:
        naming.package, naming.flatten = _own_package(loaded), True
    else:
        # The module path refuses a jar with classes in the unnamed package.
        is_module = any(manifest.get("Automatic-Module-Name") for manifest in loaded.manifests())
        naming.package = "" if runs_alone(job, loaded) and not (is_module or loads_any) else _own_package(loaded)
    naming.mark = _own_package(loaded) if job.is_library or loads_any else ""
    naming.class_words = _words(config.class_dictionary)
    naming.member_words = _words(config.member_dictionary)
    naming.package_words = _words(config.package_dictionary)
    naming.earlier = None if config.apply_mapping is None else read_mapping(config.apply_mapping)
    naming.taken = [to_java(entry.name).lower().removesuffix(".class") for entry in loaded.resources()]
    naming.taken += [cls.name for cls in loaded.opaque] + absent_classes
    naming.taken_by_lookups = member_names
    naming.adapts_strings_in = config.adapt_class_strings.accepts if config.adapt_class_strings else None
    naming.stamps = job.dialect.explains_failures
    naming.with_lines = naming.with_source_files = job.line_numbers
    if job.dialect.attributes_follow_rules:
        naming.with_lines = not config.obfuscate or config.keeps_attribute("LineNumberTable")
        naming.with_source_files = not config.obfuscate or config.keeps_attribute("SourceFile")
    return naming


def _words(path: Path | None) -> list[str]:
    return [] if path is None else read_dictionary(path)


def _own_package(loaded: Loaded) -> str:
    """A name that the same input always gets, and another program does not."""
    digest = hashlib.sha256(ascii(sorted(cls.name for cls in loaded.classes)).encode()).digest()
    return "p" + base64.b32encode(digest)[:6].decode().lower()
