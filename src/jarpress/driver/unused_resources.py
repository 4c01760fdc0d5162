"""Removes the files that no run of the program can ask for.

    META-INF/maven/acme/lib/pom.xml, META-INF/proguard/lib.pro, acme/lib/table.bin      /* nothing */

Legal when the program runs alone, all its code was analysed, it cannot find its own jar, and no name that reaches a
call which loads resources fits the file. Only metadata for build tools and the data files of dependencies may go: the
application's own files, licences and the rest of `META-INF` have readers outside the program.
"""

import re
from typing import Final

from jarpress.archive.entry import Entry
from jarpress.archive.inputs import is_legal_text
from jarpress.archive.native_libraries import is_for_other_platform
from jarpress.archive.side_files import is_side_file
from jarpress.driver.input.loaded import Loaded
from jarpress.driver.job import Job
from jarpress.flow.texts import WILDCARD
from jarpress.jdk.reflection import Effect
from jarpress.model import access as acc
from jarpress.model.definitions import MethodDef
from jarpress.model.refs import StringConstant
from jarpress.plugins.table import is_for_compiler
from jarpress.reflection.analysis import Reflection
from jarpress.reflection.resource_requests import Request
from jarpress.shake.enqueuer import Enqueuer
from jarpress.support.text import to_java

_BUILD_METADATA: Final = re.compile(
    r"META-INF/(maven/.+/pom\.xml|proguard/.+|com\.android\.tools/.+|gradle/.+|versions/\d+/OSGI-INF/MANIFEST\.MF)"
)
# What the JDK itself loads once a program calls a method whose class and name start so.
_LOADED_BY_JDK: Final = {
    ("java/util/logging/", "java/lang/System.getLogger", "javax/naming/", "javax/sql/rowset/", "javax/imageio/"): (
        f"{WILDCARD}.properties"
    ),
    ("javax/swing/", "java/awt/", "java/beans/", "javax/script/", "javax/tools/", "javax/xml/catalog/"): WILDCARD,
    ("java/security/ProtectionDomain.getCodeSource", "java/lang/management/RuntimeMXBean.getClassPath"): WILDCARD,
}
_JAR_PROPERTIES: Final = ("java.class.path", "sun.java.command")


def remove_unused_resources(job: Job, loaded: Loaded, reflection: Reflection) -> None:
    if not (job.dialect.removes_resources and job.config.shrink) or _has_unknown_readers(loaded, reflection):
        return
    requests = [*reflection.models.resource_requests.all(), *_implied_requests(job, reflection.enqueuer)]
    scope = reflection.sites.scope
    dependencies = set(scope.jars.values()) - {jar for cls, jar in scope.jars.items() if scope.is_own(cls)}
    names = {entry.name: to_java(entry.name) for entry in loaded.resources()}
    for request in requests:
        if request.gives_location and (request.may_find_more_than_files or any(map(request.finds, names.values()))):
            return
    for inputs in loaded.groups.values():
        for place, entry in list(inputs.entries.items()):
            may_go = _is_build_metadata(entry, names) or (entry.source in dependencies and _is_data(entry))
            if is_legal_text(entry.name) or is_side_file(entry.name):
                continue
            if may_go and not any(request.finds(names[entry.name]) for request in requests):
                del inputs.entries[place]


def remove_other_platforms(job: Job, loaded: Loaded) -> None:
    """The user has said where the program runs, so the native libraries of other systems are never loaded."""
    for inputs in loaded.groups.values() if job.platforms else []:
        for place, entry in list(inputs.entries.items()):
            if is_for_other_platform(entry.name, entry.data, job.platforms):
                del inputs.entries[place]


def _has_unknown_readers(loaded: Loaded, reflection: Reflection) -> bool:
    """Whether code that was not analysed may load resources, or any code can open the jar."""
    enqueuer = reflection.enqueuer
    if not reflection.sites.scope.runs_alone or loaded.program.has_unseen_code:
        return True
    if reflection.models.resource_requests.may_ask_for_anything or any(c not in loaded.variants for c in loaded.opaque):
        return True
    return _may_run_scripts(reflection) or any(map(_names_own_jar, enqueuer.running))


def _may_run_scripts(reflection: Reflection) -> bool:
    """With a class and a method that its input names, a program can call `getResource` itself."""
    if reflection.sites.scope.widens:
        loads_any = any(load.widened_by for load in reflection.loads.unknown)
    else:
        loads_any = any(Effect.LOAD in calls.values() for calls in reflection.unresolved.values())
    invokers = ("java/lang/reflect/Method", "java/lang/invoke/MethodHandle")
    called = reflection.enqueuer.callers
    return loads_any and any(target.owner.name in invokers and target.name.startswith("invoke") for target in called)


def _names_own_jar(method: MethodDef) -> bool:
    operands = [] if method.code is None else method.code.operands
    return any(isinstance(operand, StringConstant) and operand.text in _JAR_PROPERTIES for operand in operands)


def _implied_requests(job: Job, enqueuer: Enqueuer) -> list[Request]:
    """Those that no call in the program shows: of the JDK, of native code, and of recorded runs."""
    called = [f"{target.owner.name}.{target.name}" for target in enqueuer.callers if target.owner.is_library]
    names = [name for starts, name in _LOADED_BY_JDK.items() if any(callee.startswith(starts) for callee in called)]
    if any(method.has(acc.NATIVE) for method in enqueuer.program.methods() if method in enqueuer.live):
        names.append(WILDCARD)
    for fact in [fact for trace in job.traces for fact in trace.facts if fact.verb in ("resource", "bundle")]:
        names.append(fact.subject if fact.verb == "resource" else fact.subject + WILDCARD)
    return [Request(name, is_relative=False, gives_location=False) for name in names]


def _is_build_metadata(entry: Entry, names: dict[str, str]) -> bool:
    """Vulnerability scanners know a dependency by its `pom.properties`, or failing that by its `pom.xml`."""
    if entry.name.endswith("/pom.xml") and entry.name.removesuffix("xml") + "properties" not in names:
        return False
    return _BUILD_METADATA.fullmatch(entry.name) is not None or is_for_compiler(entry.name)


def _is_data(entry: Entry) -> bool:
    """Files at the top of a jar are mostly for people and other tools."""
    is_inside = "/" in entry.name and not entry.name.upper().startswith("META-INF/")
    return is_inside and not entry.name.endswith(".class")
