"""Where the bytes of a finished jar are."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from jarpress.archive.inputs import VERSIONED
from jarpress.archive.zip_reader import ZipReader
from jarpress.mapping.reader import read_mapping
from jarpress.report.anatomy import PARTS, class_parts
from jarpress.support.text import printable

_CLASSES, _RESOURCES, _OVERHEAD = _ENTRIES = ("Classes", "Resources", "Zip overhead")
_UNNAMED: Final = "(unnamed)"


@dataclass
class Breakdown:
    """`entries` add up to the jar, `parts` to its class files unpacked, and `packages` to them as they are packed."""

    entries: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_ENTRIES, 0)))
    parts: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(PARTS, 0)))
    packages: Counter[str] = field(default_factory=Counter)


def break_down(jar: Path, mapping: Path | None) -> Breakdown:
    """With a `mapping`, a class counts for the package that it came from."""
    originals = {} if mapping is None else {cls.renamed: cls.original for cls in read_mapping(mapping).classes}
    found = Breakdown()
    with closing(ZipReader(jar)) as reader:
        for name, info in reader.members.items():
            is_class = name.endswith(".class")
            found.entries[_CLASSES if is_class else _RESOURCES] += info.compress_size
            if is_class:
                found.parts.update(class_parts(reader.read(name), f"{jar}: {printable(name)}"))
                dotted = VERSIONED.sub(r"\1", name).removesuffix(".class").replace("/", ".")
                found.packages[originals.get(dotted, dotted).rpartition(".")[0] or _UNNAMED] += info.compress_size
    found.entries[_OVERHEAD] = jar.stat().st_size - found.entries.total()
    return found
