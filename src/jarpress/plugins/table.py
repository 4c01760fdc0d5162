"""The table of plug-ins. Support for another library is one file beside this one, and one row here."""

import re
from typing import Final

from jarpress.archive.mergers import Merger, service_merger
from jarpress.model.definitions import ClassDef
from jarpress.plugins import (
    aws_lambda,
    descriptors,
    groovy,
    javafx,
    log4j,
    netty,
    osgi,
    providers,
    spring,
    typesafe_config,
)
from jarpress.plugins.clojure import NAMESPACE_CLASS
from jarpress.plugins.containers import ScannedFolders
from jarpress.plugins.entry_points import Contents, EntryPoint, Finder
from jarpress.plugins.graal import GraalMetadata
from jarpress.plugins.gson import Gson
from jarpress.plugins.interface import Host, Plugin
from jarpress.plugins.jmx import Jmx
from jarpress.plugins.kotlin import metadata as kotlin
from jarpress.plugins.protobuf.builders import fold_builders
from jarpress.plugins.protobuf.plugin import Protobuf
from jarpress.plugins.servlet import Servlets

# Where several keep one definition, `why` names the first.
_PLUGINS: Final[list[type[Plugin]]] = [
    Servlets,
    spring.SpringBoot,
    ScannedFolders,
    aws_lambda.AwsLambda,
    osgi.OsgiExports,
    kotlin.Kotlin,
    Jmx,
    Gson,
    GraalMetadata,
    Protobuf,
]
_FINDERS: Final[list[Finder]] = [
    aws_lambda.find_handlers,
    descriptors.find_described,
    osgi.find_components,
    javafx.find_applications,
    javafx.find_named_in_markup,
    providers.find_providers,
]
# By a pattern for the name of the resource.
_MERGERS: Final = {
    **groovy.MERGERS,
    **kotlin.MERGERS,
    **log4j.MERGERS,
    **netty.MERGERS,
    **spring.MERGERS,
    **typesafe_config.MERGERS,
}
# Rows of the pass table, which run before the first round over method bodies.
PLUGIN_PASSES: Final = [("proto builders", fold_builders, "class/merging/vertical")]
# Endings of the names of jar entries that must be dated later than the others.
NEWER_SUFFIXES: Final = (NAMESPACE_CLASS,)


def find_entry_points(contents: Contents) -> list[EntryPoint]:
    return [entry for find in _FINDERS for entry in find(contents)]


def is_copied(cls: ClassDef) -> bool:
    """Whether a library needs the class file exactly as it is."""
    return descriptors.is_mixin(cls)


def is_for_compiler(name: str) -> bool:
    """Whether the resource is metadata for a language's compiler, and so may go unless the program asks for it."""
    return kotlin.COMPILER_FILES.fullmatch(name) is not None


def start_plugins(host: Host) -> list[Plugin]:
    """Lets each add its roots, and returns those that take part in the rest of the shake."""
    plugins = [kind(host) for kind in _PLUGINS]
    return [plugin for plugin in plugins if plugin.start()]


def merger_for(name: str) -> Merger | None:
    """How to merge the resources of this name from several jars. With None, the first wins."""
    return next((merge for pattern, merge in _MERGERS.items() if re.fullmatch(pattern, name)), service_merger(name))
