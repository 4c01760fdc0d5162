import random

import pytest
from assembly import MAIN, add_method, link_errors, new_class, rewrite
from jvm import compile_classes

from jarpress.classfile.reader import read_class
from jarpress.classfile.writer import write_class
from jarpress.model import access as acc
from jarpress.model import opcodes as op
from jarpress.model.code import INT_TYPE
from jarpress.support.errors import JarpressError

SOURCE = """@Deprecated(since = "1") public class Main {
    static final long LIMIT = 1L << 40;
    static Object run(int count, Object[] values) {
        try {
            switch (count) { case 1: return (Runnable) () -> {}; case 2: count += 300; }
            return new StringBuilder(count > 2 ? "a" : (String) values[count]);
        } catch (RuntimeException error) {
            return new int[count][2];
        }
    }
}"""


@pytest.fixture(scope="module")
def intact():
    return compile_classes({"Main": SOURCE})["Main.class"]


def test_every_truncation_names_the_entry(intact):
    for length in range(len(intact)):
        with pytest.raises(JarpressError, match=r"^a\.jar: Main\.class: corrupt class file"):
            read_class(intact[:length], "a.jar: Main.class")


def test_random_damage_is_reported_and_never_crashes(intact):
    chance, messages = random.Random(1), []
    for _ in range(2000):
        data = bytearray(intact)
        at = chance.randrange(len(data))
        data[at] = chance.choice([chance.randrange(256), data[at] ^ 1, 0])
        try:
            rewrite({"Main.class": bytes(data)})
        except JarpressError as error:
            messages.append(str(error))
    assert len(messages) > 500
    assert all(message.startswith("Main.class") for message in messages)


@pytest.mark.parametrize(
    ("start", "reason"), [(b"PK\3\4", "CAFEBABE"), (b"\xca\xfe\xba\xbe\0\0\0\x2c", "version 44 does not exist")]
)
def test_a_wrong_header(intact, start, reason):
    with pytest.raises(JarpressError, match=reason):
        read_class(start + intact[len(start) :], "Main.class")


def test_a_member_declared_twice():
    cls = new_class()
    for _ in range(2):
        add_method(cls, MAIN, [op.RETURN])
    with pytest.raises(JarpressError, match="twice"):
        read_class(write_class(cls), "Main.class")


def test_an_interface_with_a_constructor():
    cls = new_class()
    cls.access = acc.INTERFACE | acc.ABSTRACT
    add_method(cls, "<init>()V", [op.RETURN])
    assert "ClassFormatError" in link_errors([write_class(cls)])[0]
    with pytest.raises(JarpressError, match="an interface with a constructor"):
        read_class(write_class(cls), "Main.class")


def test_only_a_stub_may_lack_a_body():
    cls = new_class()
    add_method(cls, MAIN, []).code = None
    assert read_class(write_class(cls), "Main.class", needs_bodies=False).method(MAIN) is not None
    with pytest.raises(JarpressError, match="body of main"):
        read_class(write_class(cls), "Main.class")


@pytest.mark.parametrize("version", [49, 50, 51])
def test_stale_frames_matter_only_where_the_jvm_needs_them(version):
    cls = new_class(version)
    body = [(op.ICONST, 1000), (op.IFEQ, "end"), "end", op.RETURN]
    add_method(cls, "run(I)V", body, frames={"end": ([INT_TYPE], [])})
    one_frame_at = b"\0\0\0\3\0\1"
    stale = write_class(cls).replace(one_frame_at + b"\6", one_frame_at + b"\1")
    if version > 50:
        assert link_errors([stale]) != [""]
        with pytest.raises(JarpressError, match="a frame lies inside"):
            rewrite({"Main.class": stale})
    else:
        assert link_errors([stale, *rewrite({"Main.class": stale}).values()]) == ["", ""]
