"""The part of the first shake that turns constant reflection into direct calls."""

from codecs import BOM_UTF8

from jarpress.archive.services import SERVICES_FOLDER, parse_providers
from jarpress.facts.decisions import Decisions
from jarpress.passes.reflection.direct_calls import OPTION, DirectCalls
from jarpress.pipeline.entry_points import is_application
from jarpress.pipeline.job import Job
from jarpress.pipeline.loading import Loaded
from jarpress.shake.analyses.reflection import Reflection
from jarpress.shake.analyses.services import Services
from jarpress.shake.constants import class_named
from jarpress.support.text import from_java, to_java


class DirectReflection:
    """`analyses` is empty if the pass is switched off."""

    def __init__(self, job: Job, loaded: Loaded, reflection: Reflection, services: Services, log: Decisions) -> None:
        self.analyses: list[DirectCalls] = []
        self._loaded = loaded
        self._services = services
        if job.config.optimization_enabled(OPTION):
            # A library or a plugin shares its class loaders with jars that we do not see.
            listed = _listed_once(loaded) if is_application(job, loaded) else {}
            self.analyses.append(DirectCalls(reflection.enqueuer, reflection, log, listed, bool(loaded.modules)))
            services.is_closed = self.analyses[0].services.is_closed

    def stop_waiting(self) -> bool:
        """For calls that load services. Tells whether the shake has to go on."""
        for each in self.analyses:
            each.services.awaits_loaders = False
        return bool(self._services.waiting)

    def finish(self) -> None:
        for each in self.analyses:
            each.finish()
        for service in self._services.waiting:
            file = SERVICES_FOLDER + from_java(service.name).replace("/", ".")
            del self._loaded.groups[service.group].entries[file]


def _listed_once(loaded: Loaded) -> dict[str, list[str]]:
    """The providers of services with one file, beside the service, that every JDK reads as we do."""
    files = [entry.name.rpartition(SERVICES_FOLDER)[2] for entry in loaded.resources() if SERVICES_FOLDER in entry.name]
    listed: dict[str, list[str]] = {}
    for name in files:
        service = loaded.program.classes.get(class_named(to_java(name)))
        entry = None if service is None else loaded.groups[service.group].entries.get(SERVICES_FOLDER + name)
        if service is not None and entry is not None and files.count(name) == 1 and BOM_UTF8 not in entry.data:
            listed[service.name] = [class_named(to_java(each)) for each in parse_providers(entry.data)]
    return listed
