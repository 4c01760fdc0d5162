"""Classes that casts and `instanceof` test for are merged, and the tests look at the class id."""

import pytest

# They share enough constants to pay for the tests.
WORK = 'out(String.join("-", new TreeSet<>(List.of("b", "a" + v))) + Optional.of(new LinkedHashMap<>()).isPresent());'
CLASSES = "abstract class P { abstract void stay(int v); }" + "".join(
    f"class {name} extends P {{ int own = n({ord(name)}); void stay(int v) {{ {WORK} out(own); }} }}" for name in "ABC"
)
EACH = (
    'for (Object o : new Object[] { new A(), new B(), new C(), "text", null }) { if (o instanceof P p) p.stay(1); %s }'
)


@pytest.fixture
def merge(optimize):
    def run(test, members="", others=CLASSES, before="", rules="", **options):
        rules = "-neverclassinline class p.*\n" + rules
        options = {"rename": True, "trust_rules": True} | options
        return optimize(before + EACH % test, members, others, rules=rules, **options)

    return run


def is_merged(result):
    return result.count("A", "B", "C") == 1


@pytest.mark.parametrize("tested", "ABC")
def test_instanceof_tells_merged_classes_apart(merge, tested):
    result = merge("out(f(o));", f"static boolean f(Object o) {{ return o instanceof {tested}; }}")
    assert is_merged(result) and result.output.split().count("false") == 4


@pytest.mark.parametrize("tested", "AB")
def test_a_cast_fails_where_it_did(merge, tested):
    result = merge("fails(() -> f(o));", f"static Object f(Object o) {{\n return ({tested}) o; }}")
    assert is_merged(result)
    assert result.output.count("ClassCastException") == 3 and result.output.count("no failure") == 2


def test_a_failed_cast_reaches_its_handler(merge):
    members = "static int f(Object o) { try { return ((B) o).own; } catch (ClassCastException | NullPointerException e) { return -1; } }"
    result = merge("out(f(o));", members)
    assert is_merged(result) and result.output.split().count("-1") == 4


def test_a_cast_after_its_instanceof_needs_no_id(merge):
    result = merge("out(f(o));", "static int f(Object o) { return o instanceof B ? ((B) o).own : 0; }")
    assert is_merged(result) and "Ljava/lang/Object;I)Ljava/lang/Object;" not in result.code()


@pytest.mark.parametrize(
    "body",
    [
        "if (o instanceof B) { o = stay(o); return ((B) o).own; } return 0;",
        "return o instanceof B || o != null ? ((B) o).own : 0;",
        "return o instanceof B ? 0 : ((B) o).own;",
        "return o instanceof B ? ((C) o).own : 0;",
    ],
    ids=["another object", "another path", "the other branch", "another class"],
)
def test_a_cast_that_instanceof_does_not_cover_still_fails(merge, body):
    members = f"static int f(Object o) {{ {body} }} static Object stay(Object o) {{ return yes() ? new A() : o; }}"
    result = merge("fails(() -> f(o));", members)
    assert result.count("A", "B", "C") < 3 and "ClassCastException" in result.output


def test_methods_that_differ_only_in_the_tested_class_stay_different(merge):
    others = CLASSES
    for name in "AB":
        others = others.replace(
            f"{name} extends P {{",
            f"{name} extends P {{ public boolean equals(Object o) {{ return o instanceof {name}; }}",
        )
    result = merge('out(new A().equals(o) + " " + Objects.equals(new B(), o));', others=others, line_numbers=False)
    assert is_merged(result) and "true false" in result.output and "false true" in result.output


def test_a_test_initializes_nothing(merge):
    others = CLASSES.replace("class P {", 'class P { static { out("initialized"); }')
    members = "static boolean f(Object o) { return o instanceof B; }"
    result = merge("out(f(o));", members, others, before='out(f("early"));')
    assert is_merged(result) and result.output.split()[:2] == ["false", "initialized"]


def test_the_superclass_constructor_can_test_the_object(merge):
    others = CLASSES.replace("class P {", "class P { P() { out(Main.f(this)); }")
    result = merge("", "static boolean f(Object o) { return o instanceof B; }", others)
    assert is_merged(result) and result.output.split()[:3] == ["false", "true", "false"]


STAYING = {
    "a lambda": ("Consumer<B> c = b -> out(b.own); fails(() -> ((Consumer) c).accept(o));", {}),
    "cannot be changed": ("out(o instanceof B);" + "out(n(1));" * 700, {}),
    "would show its name": ("fails(() -> out(((B) o).own));", {"rename": False}),
    "faster": ("out(f(o));", {"goal": "speed"}),
    "arrays check": ("out(f(o)); out(o instanceof B[]);", {}),
    "class ids take more": ("if (!yes()) {" + "out(((B) List.of(o).get(0)).own);" * 150 + "}", {}),
}


@pytest.mark.parametrize("reason", STAYING)
def test_a_tested_class_stays(merge, reason):
    test, options = STAYING[reason]
    result = merge(test, "static boolean f(Object o) { return o instanceof B; }", **options)
    assert result.has("B") and reason in result.refusals("merge horizontally", "B")[-1]
