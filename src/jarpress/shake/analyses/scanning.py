"""Without a trace: the classes that a program may find by listing a package of its own jar."""

from typing import Final, final

from jarpress.model.definitions import MethodDef
from jarpress.model.refs import StringConstant
from jarpress.shake.enqueuer import Analysis, Enqueuer
from jarpress.shake.roots import Cause

_LISTING: Final = {
    "java/util/jar/JarFile": ("entries", "stream"),
    "java/util/zip/ZipFile": ("entries", "stream"),
    "java/util/jar/JarInputStream": ("getNextEntry", "getNextJarEntry"),
    "java/util/zip/ZipInputStream": ("getNextEntry", "getNextJarEntry"),
    "java/nio/file/FileSystems": ("newFileSystem", "getFileSystem"),
}
_LOCATING: Final = ("getResource", "getResources", "getSystemResource", "getSystemResources", "getCodeSource")


def may_list_own_jar(enqueuer: Enqueuer) -> bool:
    called = [method for method in enqueuer.callers if method.owner.is_library]
    lists = any(method.name in _LISTING[method.owner.name] for method in called if method.owner.name in _LISTING)
    return lists and any(method.name in _LOCATING for method in called)


@final
class Scanning(Analysis):
    """Guesses that a string which names a package is where a scan starts."""

    def __init__(self, enqueuer: Enqueuer) -> None:
        super().__init__("package scanning", enqueuer)
        self._packages = {cls.package() for cls in self.program.classes.values()} - {""}
        self._scanned = 0

    def fixpoint(self) -> None:
        bodies = self.enqueuer.traced_bodies[self._scanned :]
        if not bodies or not may_list_own_jar(self.enqueuer):
            return
        self._scanned += len(bodies)
        for method in bodies:
            if method.code is not None:
                for operand in method.code.operands:
                    if isinstance(operand, StringConstant):
                        self._keep_package(operand.text.replace(".", "/").strip("/"), method)

    def _keep_package(self, package: str, method: MethodDef) -> None:
        if package in self._packages:
            self._packages.remove(package)
            cause = Cause("is in a package that may be scanned by", method)
            for name, cls in self.program.classes.items():
                if name.startswith(package + "/"):
                    self.enqueuer.keep_whole(cls, cause)
