"""Files that no run can ask for are removed, and so are the native libraries of platforms that are not wanted."""

import struct
import zlib

import pytest
from cases import java
from jvm import compile_classes, read_jar, run_java, write_jar

import jarpress
from jarpress.archive.native_libraries import Platform, is_for_other_platform
from jarpress.support.errors import JarpressError

_POM = "META-INF/maven/acme/lib/pom.xml"
_REMOVABLE = {
    _POM,
    "META-INF/proguard/lib.pro",
    "META-INF/lib.kotlin_module",
    "lib/Lib.kotlin_metadata",
    "lib/table.bin",
    "lib/dead.bin",
    "lib/fonts/bold.ttf",
    "lib/Texts.properties",
    "lib/Texts_de.properties",
}
_STAYING = {
    "META-INF/maven/acme/lib/pom.properties",
    "META-INF/maven/acme/alone/pom.xml",
    "META-INF/mailcap",
    "lib/LICENSE.txt",
    "top.txt",
}
_LIBRARY = """package lib;
    public class Lib {
        public static Object run(String[] args) throws Exception { ClassLoader loader = Lib.class.getClassLoader(); %s }
        public static Object dead() { return Lib.class.getResourceAsStream("dead.bin"); }
    }"""
_MAIN = """package app;
    public class Main {
        public static void main(String[] args) throws Exception { System.out.print(lib.Lib.run(args) != null); }
    }"""
_USES = {
    "nothing": ("return args;", set()),
    "relative name": ('return Lib.class.getResourceAsStream("table.bin");', {"lib/table.bin"}),
    "opened URL": (f'return loader.getResource("{_POM}").openStream();', {_POM}),
    "pattern": ('return loader.getResourceAsStream("lib/fonts/" + args[0] + ".ttf");', {"lib/fonts/bold.ttf"}),
    "folder": ('return Lib.class.getResource("/lib/fonts") != null ? args : null;', {"lib/fonts/bold.ttf"}),
    "bundle": (
        'return java.util.ResourceBundle.getBundle("lib.Texts");',
        {"lib/Texts.properties", "lib/Texts_de.properties"},
    ),
    "bundle of a logger": (
        'return java.util.logging.Logger.getLogger("lib", "lib.Texts");',
        {"lib/Texts.properties", "lib/Texts_de.properties"},
    ),
    "URL of an absent file": ('return String.valueOf(loader.getResource("absent.xml"));', set()),
    "unknown name": ("return loader.getResourceAsStream(args[1]);", _REMOVABLE),
    "URL as a base": ('return new java.net.URL(loader.getResource("top.txt"), args[1]).openStream();', _REMOVABLE),
    "code source": ("return Lib.class.getProtectionDomain().getCodeSource();", _REMOVABLE),
    "class path": (
        'return new java.util.zip.ZipFile(System.getProperty("java.class.path")).getEntry(args[1]);',
        _REMOVABLE,
    ),
}


def _optimize(folder, body, **options):
    classes = compile_classes({"app/Main": _MAIN, "lib/Lib": _LIBRARY % body})
    own = {"app/Main.class": classes.pop("app/Main.class"), "app/notes.txt": ""}
    files = {"lib/fonts/": "", **dict.fromkeys(sorted(_REMOVABLE | _STAYING), "")}
    jars = [write_jar(folder / "app.jar", own), write_jar(folder / "lib.jar", classes | files)]
    output = jarpress.optimize(jars, folder / "out.jar", main="app.Main", **options).output
    assert run_java("-jar", output, "bold", "lib/table.bin").stdout == "true"
    return set(read_jar(output))


@pytest.mark.parametrize("use", _USES)
def test_a_file_stays_only_if_the_program_can_ask_for_it(tmp_path, use):
    body, needed = _USES[use]
    entries = _optimize(tmp_path, body)
    assert entries & _REMOVABLE == needed
    assert entries >= {*_STAYING, "app/notes.txt"}


def test_a_library_keeps_all_files(tmp_path):
    assert _optimize(tmp_path, "return args;", library=True) >= _REMOVABLE


def _elf(machine: int, is_little: bool = True) -> bytes:
    return (
        b"\x7fELF\2" + (b"\1" if is_little else b"\2") + bytes(12) + struct.pack("<H" if is_little else ">H", machine)
    )


def _pe(machine: int) -> bytes:
    return b"MZ" + bytes(58) + struct.pack("<I", 64) + b"PE\0\0" + struct.pack("<H", machine)


_NATIVES = {
    "native/Linux/x86_64/libz.so": _elf(62),
    "native/Linux-Musl/x86_64/libz.so.1": _elf(62),
    "native/Linux-Android/x86_64/libz.so": _elf(62),
    "native/FreeBSD/x86_64/libz.so": _elf(62),
    "native/Linux/aarch64/libz.so": _elf(183),
    "native/Linux/ppc64le/libz.so": _elf(21),
    "native/Linux/ppc64/libz.so": _elf(21, is_little=False),
    "libplain.so": _elf(62),
    "z.dll": _pe(0x8664),
    "z32.dll": _pe(0x14C),
    "libz.dylib": b"\xcf\xfa\xed\xfe" + struct.pack("<I", 0x100000C),
    "libboth.jnilib": b"\xca\xfe\xba\xbe\0\0\0\2",
    "libz.a": b"\x01\xf7",
}


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("linux-amd64", ["native/Linux/x86_64/libz.so", "native/Linux-Musl/x86_64/libz.so.1", "libplain.so"]),
        ("freebsd", ["native/FreeBSD/x86_64/libz.so", "libplain.so"]),
        ("linux-ppc64le", ["native/Linux/ppc64le/libz.so"]),
        ("Windows", ["z.dll", "z32.dll"]),
        ("windows-x86-64", ["z.dll"]),
        ("macos-arm64", ["libz.dylib", "libboth.jnilib"]),
        ("macos-x86_64", ["libboth.jnilib"]),
        ("aix", ["libz.a"]),
    ],
)
def test_a_header_tells_the_platform(platform, expected):
    wanted = [Platform.parse(platform)]
    assert [name for name, data in _NATIVES.items() if not is_for_other_platform(name, data, wanted)] == expected


@java('public class Main { public static void main(String[] args) { System.out.print("hello"); } }')
def test_platforms_remove_only_native_libraries(case):
    others = {"text.so": b"not a library", "short.dll": b"MZ", "sample.bin": _elf(183)}
    jar = case.jar(_NATIVES | others)
    entries = set(case.optimize(jar, platforms=["linux-aarch64", "windows-x86"]).entries)
    assert entries & set(_NATIVES) == {"native/Linux/aarch64/libz.so", "z32.dll"} and entries >= set(others)
    with pytest.raises(JarpressError, match="'linux-z80' is not known"):
        case.optimize(jar, platforms="linux-z80")


@java('public class Main { public static void main(String[] args) { System.out.print("hello"); } }')
def test_a_file_that_a_trace_saw_read_stays(case):
    trace = case.folder / "run.trace"
    loaded = f"loaded Main {zlib.crc32(case.classes['Main.class']):08x}"
    trace.write_text(f"# jarpress trace, version 1\n{loaded}\nresource META-INF/proguard/read.pro\n")
    jar = case.jar({"META-INF/proguard/read.pro": "", "META-INF/proguard/unread.pro": ""})
    assert [name for name in case.optimize(jar, traces=trace).entries if name.endswith(".pro")] == [
        "META-INF/proguard/read.pro"
    ]
