"""Our verifier must agree with the JVM's."""

import random

import pytest
from assembly import add_method, call, link_errors, new_class, program_of
from jvm import compile_classes

from jarpress.classfile.reader import read_class
from jarpress.classfile.writer import write_class
from jarpress.model import code as types
from jarpress.model import opcodes as op
from jarpress.model import refs
from jarpress.model.code import FLOAT_TYPE, INT_TYPE, SlotType
from jarpress.model.descriptors import OBJECT, STRING
from jarpress.verify import lattice
from jarpress.verify.checker import check_code
from jarpress.verify.machine import VerifyError

NEW_OBJECT = (op.NEW, refs.type_ref(OBJECT))
SUPER = call(op.INVOKESPECIAL, "java/lang/Object.<init>()V")
THIS = ARGUMENT = (op.ALOAD, 0)
ONE = (op.ICONST, 1)
LOADER = "java/lang/ClassLoader"


def case(key, *instructions, super_name=OBJECT, **tables):
    def build():
        cls = new_class(super_name=super_name)
        add_method(cls, key, instructions, **tables)
        return write_class(cls)

    return build


INVALID = {
    "empty stack": case("f()V", op.POP, op.RETURN),
    "full stack": case("f()V", ONE, ONE, op.RETURN, slots=1),
    "no return": case("f()V", op.NOP),
    "wrong return": case("f()V", ONE, op.IRETURN),
    "unset local": case("f()I", (op.ILOAD, 0), op.IRETURN),
    "slot out of range": case("f()V", ONE, (op.ISTORE, 8), op.RETURN),
    "half a long": case("f(J)V", (op.LLOAD, 0), op.POP, op.RETURN),
    "overwritten long": case("f(J)J", ONE, (op.ISTORE, 1), (op.LLOAD, 0), op.LRETURN),
    "wrong class": case("f(Ljava/lang/Object;)Ljava/lang/String;", ARGUMENT, op.ARETURN),
    "wrong array": case("f([J)I", ARGUMENT, ONE, op.IALOAD, op.IRETURN),
    "array as interface": case("f([I)Ljava/lang/Runnable;", ARGUMENT, op.ARETURN),
    "throws a string": case("f(Ljava/lang/String;)V", ARGUMENT, op.ATHROW),
    "uninitialized object": case("f()Ljava/lang/Object;", NEW_OBJECT, op.ARETURN),
    "initialized twice": case("f()V", NEW_OBJECT, op.DUP, SUPER, SUPER, op.RETURN),
    "no super call": case("<init>()V", op.RETURN),
    "no super call, this overwritten": case("<init>()V", op.ACONST_NULL, (op.ASTORE, 0), op.RETURN),
    "skips the superclass": case("<init>()V", THIS, SUPER, op.RETURN, super_name="java/lang/Thread"),
    "no frame": case("f()V", (op.GOTO, "end"), "end", op.RETURN),
    "dead code without a frame": case("f()V", op.RETURN, op.RETURN),
    "wrong frame": case("f(I)V", (op.GOTO, "end"), "end", op.RETURN, frames={"end": ([FLOAT_TYPE], [])}),
    "wrong height": case("f()V", ONE, (op.GOTO, "end"), "end", op.RETURN, frames={"end": ([], [])}),
    "catches a string": case(
        "f()V",
        *["try", op.RETURN, "catch", op.RETURN],
        handlers=[("try", "catch", "catch", STRING)],
        frames={"catch": ([], [SlotType(types.OBJECT, STRING)])},
    ),
    "jsr": case("f()V", (op.JSR, "sub"), "sub", op.RETURN, frames={"sub": ([], [INT_TYPE])}),
    "protected method of another": case(
        "f(Ljava/lang/Object;)V", ARGUMENT, call(op.INVOKEVIRTUAL, "java/lang/Object.finalize()V"), op.RETURN
    ),
    "protected constructor of the superclass": case(
        "f()V",
        (op.NEW, refs.type_ref(LOADER)),
        call(op.INVOKESPECIAL, f"{LOADER}.<init>()V"),
        op.RETURN,
        super_name=LOADER,
    ),
    "invokespecial of a stranger": case(
        "f(LMain;)V", ARGUMENT, call(op.INVOKESPECIAL, "java/lang/Thread.run()V"), op.RETURN
    ),
    "invokespecial of an indirect interface": case(
        "f(LMain;)V",
        ARGUMENT,
        (op.INVOKESPECIAL, refs.method_ref("java/lang/Runnable", "run", "()V", True)),
        op.RETURN,
        super_name="java/lang/Thread",
    ),
    "invokeinterface of a class's method": case(
        "f(LMain;)V", ARGUMENT, (op.INVOKEINTERFACE, refs.method_ref("java/lang/Runnable", "run", "()V")), op.RETURN
    ),
    "invokevirtual of an interface's method": case(
        "f(LMain;)V", ARGUMENT, (op.INVOKEVIRTUAL, refs.method_ref("java/lang/Runnable", "run", "()V", True)), op.RETURN
    ),
    "calls an initializer": case("f()V", call(op.INVOKESTATIC, "Main.<clinit>()V"), op.RETURN),
    "new of an array": case("f()V", (op.NEW, refs.type_ref("[I")), op.RETURN),
    "no dimensions": case("f()V", (op.MULTIANEWARRAY, refs.type_ref("[[I")), op.RETURN),
}
VALID = {
    "object as interface": case("f(Ljava/lang/Object;)Ljava/lang/Runnable;", ARGUMENT, op.ARETURN),
    "array as Cloneable": case("f([I)Ljava/lang/Cloneable;", ARGUMENT, op.ARETURN),
    "covariant array": case("f([[I)[Ljava/lang/Object;", ARGUMENT, op.ARETURN),
    "booleans as bytes": case("f([Z)I", ARGUMENT, ONE, op.BALOAD, op.IRETURN),
    "null as array": case("f()I", op.ACONST_NULL, op.ARRAYLENGTH, op.IRETURN),
    "array clone": case(
        "f([I)Ljava/lang/Object;", ARGUMENT, call(op.INVOKEVIRTUAL, f"{OBJECT}.clone()L{OBJECT};"), op.ARETURN
    ),
    "constructor that throws": case("<init>()V", op.ACONST_NULL, op.ATHROW),
    "this moved": case("<init>()V", THIS, op.ACONST_NULL, (op.ASTORE, 0), SUPER, op.RETURN),
    "protected super call": case(
        "<init>()V", THIS, call(op.INVOKESPECIAL, f"{LOADER}.<init>()V"), op.RETURN, super_name=LOADER
    ),
}

MUTATED = """import java.util.*;
public class Main extends ArrayList<String> {
    long total;
    Main(int size, boolean small) { super(small ? 1 : size); total = size; }
    Object mix(long[] longs, String[] names, double scale) {
        Number last = null;
        for (int i = 0; i < longs.length; i++) {
            try {
                total += longs[i]++ * scale;
                last = i > 2 ? (Number) Long.valueOf(total) : (Number) Float.valueOf(names[i]);
            } catch (IllegalStateException | NumberFormatException error) {
                throw new Error(last == null ? names[0] : error.getMessage());
            }
        }
        synchronized (this) { removeRange(0, super.size()); }
        return last instanceof Long ? last.intValue() : new Main[1][modCount];
    }
}"""


def our_error(data):
    cls = read_class(data, "Main.class")
    program = program_of([cls])
    try:
        for method in cls.methods:
            code = method.encoded.decode(False, True)
            check_code(program, method, code, code.layout)
    except VerifyError as error:
        return str(error)
    return ""


@pytest.fixture(scope="module")
def jvm_errors():
    cases = INVALID | VALID
    return dict(zip(cases, link_errors([build() for build in cases.values()]), strict=True))


@pytest.mark.parametrize("name", INVALID)
def test_rejects_what_the_jvm_rejects(name, jvm_errors):
    assert jvm_errors[name].startswith(("java.lang.VerifyError", "java.lang.ClassFormatError"))
    assert our_error(INVALID[name]()) != ""


@pytest.mark.parametrize("name", VALID)
def test_accepts_what_the_jvm_accepts(name, jvm_errors):
    assert (jvm_errors[name], our_error(VALID[name]())) == ("", "")


def mutate(data, chance):
    """Replaces one instruction by another of the class, or by one without operands."""
    cls = read_class(data, "Main.class")
    for method in cls.methods:
        method.code = method.encoded.decode(False, True)
    [code] = chance.choices([method.code for method in cls.methods], [len(method.code.ops) for method in cls.methods])
    at, source = chance.randrange(len(code.ops)), chance.randrange(len(code.ops))
    if chance.random() < 0.3:
        code.ops[at], code.args[at], code.operands[at] = chance.randrange(op.IASTORE, op.IINC), 0, None
    else:
        code.ops[at], code.args[at], code.operands[at] = code.ops[source], code.args[source], code.operands[source]
    return write_class(cls)


def test_agrees_with_the_jvm_on_mutated_code():
    original, chance = compile_classes({"Main": MUTATED})["Main.class"], random.Random(1)
    mutants = [mutate(original, chance) for _ in range(600)]
    verdicts = [(our_error(data), error) for data, error in zip(mutants, link_errors(mutants), strict=True)]
    assert [pair for pair in verdicts if bool(pair[0]) != bool(pair[1])] == []
    assert 20 < verdicts.count(("", "")) < 300


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("[[I", "[[J", "[Ljava/lang/Object;"),
        ("[[[I", "[[Ljava/lang/String;", "[[Ljava/lang/Object;"),
        ("[[[I", "[[I", "[Ljava/lang/Object;"),
        tuple("[" * 5000 + f"Ljava/lang/{name};" for name in ("Integer", "Long", "Number")),
    ],
    ids=range(4),
)
def test_arrays_join_by_their_elements(first, second, joined):
    assert lattice.join(program_of([]), first, second) == joined
