"""The compilers and runtimes of the sample programs, and the building of each program."""

import hashlib
import os
import shutil
import subprocess
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jarpress.bench.maven import fetch

SOURCES = Path(__file__).parent
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]

KOTLIN = "org.jetbrains.kotlin:kotlin-stdlib:2.0.21"
KOTLIN_REFLECT = "org.jetbrains.kotlin:kotlin-reflect:2.0.21"
KOTLIN_COMPILER = [
    "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.0.21",
    "org.jetbrains.kotlin:kotlin-serialization-compiler-plugin-embeddable:2.0.21",
]
COROUTINES = "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0"
SERIALIZATION = [f"org.jetbrains.kotlinx:kotlinx-serialization-{part}-jvm:1.7.3" for part in ("core", "json")]
SCALA = [f"org.scala-lang:scala-{part}:2.13.15" for part in ("library", "reflect", "compiler")]
GROOVY = "org.apache.groovy:groovy:4.0.24"
GROOVY_MODULES = [GROOVY, *[f"org.apache.groovy:groovy-{part}:4.0.24" for part in ("datetime", "nio")]]
CLOJURE = ["org.clojure:clojure:1.12.0", "org.clojure:spec.alpha:0.5.238", "org.clojure:core.specs.alpha:0.4.74"]
KOTLIN_RUNTIME = [KOTLIN, KOTLIN_REFLECT, COROUTINES, *SERIALIZATION]


@dataclass(frozen=True)
class Sample:
    language: str
    main: str
    runtime: list[str]


SAMPLES = {
    "kotlin": Sample("kotlin", "basics.BasicsKt", [KOTLIN]),
    "coroutines": Sample("kotlin", "coroutines.CoroutinesKt", [KOTLIN, COROUTINES]),
    "serialization": Sample("kotlin", "serialization.SerializationKt", [KOTLIN, *SERIALIZATION]),
    "kotlin-reflect": Sample("kotlin", "reflection.ReflectionKt", [KOTLIN, KOTLIN_REFLECT]),
    "scala": Sample("scala", "sample.Main", SCALA[:1]),
    "groovy": Sample("groovy", "sample.Main", GROOVY_MODULES),
    "clojure": Sample("clojure", "sample.main", CLOJURE),
}


def jars_of(coordinates: list[str], cache: Path) -> list[Path]:
    """All are fetched at once, since Maven takes longer to start than to download."""
    fetched = fetch([*KOTLIN_RUNTIME, *SCALA, *GROOVY_MODULES, *CLOJURE], cache / "maven", with_dependencies=False)
    return [fetched[0].with_name("{1}-{2}.jar".format(*each.split(":"))) for each in coordinates]


def joined(entries: list[Path]) -> str:
    return os.pathsep.join(map(str, entries))


def kotlinc(sources: list[Path], classes: Path, cache: Path, libraries: Sequence[Path] = ()) -> list[str | Path]:
    compiler = fetch(KOTLIN_COMPILER, cache / "maven", with_dependencies=True)
    plugin = next(jar for jar in compiler if "serialization" in jar.name)
    # The libraries have lambdas of the other kind, made by invokedynamic.
    options = ["-no-stdlib", "-Xlambdas=class", f"-Xplugin={plugin}"]
    options += ["-cp", joined([*libraries, *jars_of(KOTLIN_RUNTIME, cache)])]
    return ["-cp", joined(compiler), "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", *options, "-d", classes, *sources]


def _scalac(sources: list[Path], classes: Path, cache: Path) -> list[str | Path]:
    return ["-cp", joined(jars_of(SCALA, cache)), "scala.tools.nsc.Main", "-usejavacp", "-d", classes, *sources]


def _groovyc(sources: list[Path], classes: Path, cache: Path) -> list[str | Path]:
    compiler = "org.codehaus.groovy.tools.FileSystemCompiler"
    return ["-cp", joined(jars_of([GROOVY], cache)), compiler, "-d", classes, *sources]


def _clojure(sources: list[Path], classes: Path, cache: Path) -> list[str | Path]:
    class_path = joined([*jars_of(CLOJURE, cache), sources[0].parent.parent, classes])
    return [f"-Dclojure.compile.path={classes}", "-cp", class_path, "clojure.lang.Compile", "sample.main"]


_COMPILERS: dict[str, Callable[[list[Path], Path, Path], list[str | Path]]] = {
    "kotlin": kotlinc,
    "scala": _scalac,
    "groovy": _groovyc,
    "clojure": _clojure,
}


def compile_language(language: str, cache: Path) -> Path:
    """The folder of classes, which is reused while the sources and the command stay the same."""
    sources = sorted(path for path in (SOURCES / language).rglob("*") if path.is_file())
    scratch = cache / f"{language}-unfinished"
    arguments = _COMPILERS[language](sources, scratch, cache)
    digest = hashlib.sha256(repr([*map(str, arguments), *map(Path.read_bytes, sources)]).encode()).hexdigest()
    classes = cache / f"{language}-{digest[:12]}"
    if not classes.exists():
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        subprocess.run([*JAVA, *arguments], check=True)
        scratch.rename(classes)
    return classes


def build(sample: Sample, jar: Path, cache: Path) -> list[Path]:
    """Packs the sample's package, and returns its class path."""
    classes = compile_language(sample.language, cache)
    own = sorted(path for path in (classes / sample.main.partition(".")[0]).rglob("*") if path.is_file())
    with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\r\nMain-Class: {sample.main}\r\n\r\n")
        for path in own:
            packed.write(path, path.relative_to(classes))
    return [jar, *jars_of(sample.runtime, cache)]
