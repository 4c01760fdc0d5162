"""`-keepattributes` does not hold for members that reflection does not reach."""

import pytest

RULES = "-keepattributes Signature,Exceptions,RuntimeVisibleAnnotations,InnerClasses,EnclosingMethod\n-neverclassinline class p.*\n"
METHOD = "<T> List<T> stay(T item) throws Exception { return List.of(this == item ? null : item); }"
CALL = "out(new A().stay(n(1)));"


def attributes(optimize, main=CALL, others=f"class A {{ {METHOD} }}", rules="", **options):
    result = optimize(main, "", others, rules=RULES + rules, **{"rename": True} | options)
    methods = [method for method in result._class("A").methods if method.descriptor.endswith("List;")]
    return [(method.signature is not None, method.exceptions) for method in methods]


def test_they_go_from_a_method_that_nothing_keeps(optimize):
    assert attributes(optimize) == [(False, [])]


@pytest.mark.parametrize(
    "case",
    [
        {"rules": "-keepclassmembers,allowobfuscation class p.A { *** stay(...); }"},
        {"rules": "-keep class p.A"},
        {"rules": "-dontoptimize"},
        {"rename": False},
        {"others": f"class A {{ @Deprecated {METHOD} }}"},
        {"main": CALL + "for (var m : A.class.getDeclaredMethods()) out(m.getGenericReturnType());"},
    ],
    ids=["kept member", "kept class", "not optimized", "not renamed", "annotated", "listed"],
)
def test_they_stay(optimize, case):
    assert attributes(optimize, **case) == [(True, ["java/lang/Exception"])]


def test_an_instance_field_keeps_its_signature(optimize):
    others = "class A { List<String> names = new ArrayList<>(); List<String> stay() { return names; } }"
    result = optimize("out(new A().stay());", "", others, rules=RULES, rename=True)
    assert [field.signature for field in result._class("A").fields] == ["Ljava/util/List<Ljava/lang/String;>;"]


def test_a_local_class_still_finds_the_type_parameter_of_its_method(optimize):
    others = "class A { static <T> Object stay() { return new ArrayList<T>() {}; } }"
    main = "out(A.stay().getClass().getGenericSuperclass());"
    assert optimize(main, "", others, rules=RULES, rename=True, trust_rules=True).output.strip().endswith("<T>")
