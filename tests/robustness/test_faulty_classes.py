"""Classes that only a faulty compiler writes, and that a JVM runs up to the fault."""

from assembly import MAIN, add_method, call, new_class, print_top, run_main
from jvm import find_test_jdk, read_jar, write_jar
from robustness.shapes import files_of

import jarpress
from jarpress.model import opcodes as op
from jarpress.model import refs
from jarpress.model.code import OBJECT, SlotType

INVOKE = "Ljava/lang/invoke/"
HEAD = f"({INVOKE}MethodHandles$Lookup;Ljava/lang/String;{INVOKE}MethodType;"
TEXT = "Ljava/lang/String;"


def bootstrap(owner, name, parameters):
    method = refs.method_ref(f"java/lang/invoke/{owner}", name, f"{HEAD}{parameters}){INVOKE}CallSite;")
    return refs.handle(refs.INVOKE_STATIC, method)


def concatenation(*texts, result=TEXT):
    factory = bootstrap("StringConcatFactory", "makeConcatWithConstants", f"{TEXT}[Ljava/lang/Object;")
    site = refs.dynamic("join", f"(I){result}", factory, tuple(map(refs.string_constant, texts)))
    loading = [call(op.INVOKESTATIC, f"java/lang/Class.forName({TEXT})Ljava/lang/Class;")] if result == TEXT else []
    return [(op.ICONST, 1), (op.INVOKEDYNAMIC, site), *loading]


def supplier(kind, member):
    factory = bootstrap(
        "LambdaMetafactory", "metafactory", f"{INVOKE}MethodType;{INVOKE}MethodHandle;{INVOKE}MethodType;"
    )
    arguments = (refs.proto("()I"), refs.handle(kind, member), refs.proto("()I"))
    site = refs.dynamic("getAsInt", "()Ljava/util/function/IntSupplier;", factory, arguments)
    return [(op.INVOKEDYNAMIC, site), call(op.INVOKEINTERFACE, "java/util/function/IntSupplier.getAsInt()I")]


CALL_SITES = {
    "no recipe": concatenation,
    "too few operands in the recipe": lambda: concatenation("a"),
    "too many operands in the recipe": lambda: concatenation("a\1\1"),
    "a constant is missing": lambda: concatenation("\1\2"),
    "a result that is no string": lambda: concatenation("a\1", result="Ljava/lang/Integer;"),
    "a lambda lacks an argument": lambda: supplier(
        refs.INVOKE_STATIC, refs.method_ref("java/lang/Math", "abs", "(I)I")
    ),
    "a lambda reads a field": lambda: supplier(refs.GET_STATIC, refs.field_ref("java/lang/Byte", "SIZE", "I")),
}


def test_call_sites_that_their_bootstrap_refuses_still_throw(tmp_path):
    cls, error = new_class(), "java/lang/BootstrapMethodError"
    for number, make in enumerate(CALL_SITES.values()):
        body = ["try", *make(), op.POP, op.RETURN, "catch", (op.ICONST, number), *print_top(), op.RETURN]
        frames = {"catch": ([], [SlotType(OBJECT, error)])}
        add_method(cls, f"run{number}()V", body, [("try", "catch", "catch", error)], frames)
    add_method(cls, MAIN, [*[(op.INVOKESTATIC, method.ref()) for method in cls.methods], op.RETURN])
    files = files_of([cls])
    jar = write_jar(tmp_path / "app.jar", files)
    result = jarpress.optimize(jar, tmp_path / "small.jar", main="Main", jdk=find_test_jdk())
    assert run_main(read_jar(result.output)) == run_main(files) == list(map(str, range(len(CALL_SITES))))
    assert any(f"{len(CALL_SITES)} methods would fail to link" in warning for warning in result.warnings)
