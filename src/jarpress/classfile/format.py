"""Constants of the class-file format, and our limits on it."""

from typing import Final

MAGIC: Final = 0xCAFEBABE
OLDEST_VERSION: Final = 45
NEWEST_VERSION: Final = 69
FIRST_VERSION_WITH_CLASS_CONSTANTS: Final = 49
FIRST_VERSION_WITH_FRAMES: Final = 50
FIRST_VERSION_WITH_HANDLES: Final = 51
FIRST_VERSION_WITH_INTERFACE_CODE: Final = 52
FIRST_VERSION_WITH_STRICT_FINALS: Final = 53  # only an initializer may write a final field
MAX_CODE_BYTES: Final = 65535
MAX_UTF8_BYTES: Final = 65535
MAX_POOL_ENTRIES: Final = 65535

# Annotations within annotations, and dynamic constants within dynamic constants.
MAX_NESTING: Final = 100
# A method's frames times its slots. One byte can repeat a frame of thousands.
MAX_FRAME_SLOTS: Final = 50_000_000
# Characters in a name that a rule or a mapping gives to the output. A descriptor must hold many of them.
MAX_GIVEN_NAME: Final = 1000

UTF8: Final = 1
INTEGER: Final = 3
FLOAT: Final = 4
LONG: Final = 5
DOUBLE: Final = 6
CLASS: Final = 7
STRING: Final = 8
FIELD: Final = 9
METHOD: Final = 10
INTERFACE_METHOD: Final = 11
NAME_AND_TYPE: Final = 12
METHOD_HANDLE: Final = 15
METHOD_TYPE: Final = 16
DYNAMIC: Final = 17
INVOKE_DYNAMIC: Final = 18
MODULE: Final = 19
PACKAGE: Final = 20


def java_release(version: int) -> int:
    return version - 44
