"""The provider lists under META-INF/services."""

from typing import Final

SERVICES_FOLDER: Final = "META-INF/services/"


def parse_providers(data: bytes) -> list[str]:
    """The class names in a service file, dotted, each once and in order, as ServiceLoader reads them."""
    names = [line.partition(b"#")[0].decode("utf-8-sig", "replace").strip() for line in data.splitlines()]
    return list(dict.fromkeys(name for name in names if name))
