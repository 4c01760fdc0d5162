"""A jar that is only a resource may be damaged: the program need never open it."""

from jvm import find_test_jdk, read_jar, write_jar
from robustness import shapes

import jarpress
from fuzz.readers.subject import zipped


def test_damaged_nested_jars_are_copied(tmp_path):
    intact = zipped({"é.class": b"abc"})
    method = intact.index(b"PK\1\2") + 10
    nested = {
        "name.jar": intact.replace("é".encode(), b"\xff\xff"),
        "offset.jar": intact[:-6] + b"\xff\xff\0\0\0\0",
        "bzip2.jar": intact[:method] + b"\x0c" + intact[method + 1 :],
    }
    jar = write_jar(tmp_path / "app.jar", shapes.files_of(shapes.calls(1)) | nested)
    result = jarpress.optimize(jar, tmp_path / "small.jar", main="Main", jdk=find_test_jdk())
    assert read_jar(result.output).items() >= nested.items()
