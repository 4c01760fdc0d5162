"""Merges that must happen, and for each policy a case in which it must say no."""

import pytest
from commandline import jarpress
from jvm import read_jar, write_jar
from optimized import Optimizer

from jarpress.passes.merging import policies

BASE = "abstract class A { int x = n(1); int stay() { return x; } }"
USE = "B b = new B(); out(b.stay()); out(b.hashCode() * 0);"
OTHER_PACKAGE = "package q; public abstract class A { protected int x = C.v; public int stay() { return x; } } class C { static int v = p.T.n(1); }"


def merged(optimize, main, others, members="", rules="", **options):
    return optimize(main, members, others, rules="-neverclassinline class p.*\n" + rules, **{"rename": True} | options)


# Main's body, and the classes. A must go into B.
VERTICAL = {
    "fields and methods": (USE, BASE + "class B extends A {}"),
    "super calls and shadowed members": (
        "A a = new B(); out(a.stay() + a.x + ((B) a).x + A.s() + B.s());",
        "abstract class A { int x = n(1); static int s() { return n(5); } private int own() { return n(2); } "
        "int stay() { return own(); } } class B extends A { int x = n(10); static int s() { return n(50); } "
        "private int own() { return n(20); } int stay() { return super.stay() + own(); } }",
    ),
    "a super call past it": (
        "out(new B().stay()); out(new P().stay());",
        "class P { int stay() { return n(1); } } abstract class A extends P { int y = n(2); } "
        "class B extends A { int stay() { return super.stay() + y; } }",
    ),
    "a field that the subclass hides": (
        'B b = new B(); A a = b; a.x += n(1); out(a.x + " " + b.x + new P().x);',
        "class P { int x = n(1); } abstract class A extends P { A() { out(0); } } class B extends A { int x = n(10); }",
    ),
    "constructors with one signature": (
        "out(new B(n(1)).x + new B(n(3)).x); fails(() -> new B(n(0)));",
        "abstract class A { int x;\n A(int v) {\n x = 6 / v; } }\n class B extends A {\n B(int v) {\n super(v * 2); } }",
    ),
    "an interface with a default method": (
        "A a = yes() ? new B() : null; out(a.stay() + a.other());",
        "interface A { default int stay() { return other() + 1; } int other(); } "
        "class B implements A { public int stay() { return A.super.stay() * 2; } public int other() { return n(3); } }",
    ),
    "a sealed hierarchy": (
        USE,
        BASE.replace("abstract class A", "abstract sealed class A permits B") + "final class B extends A {}",
    ),
    "its initializer": (
        "out(0); " + USE,
        BASE.replace("int x", 'static { out("init"); } int x') + "class B extends A {}",
    ),
    "interfaces with initializers": (
        "out(new B().hashCode() * 0);",
        "interface I { int i = L.say(1); default void m() {} } interface J { int j = L.say(2); default void k() {} } "
        "class A implements I {} class B extends A implements J {} class L { static int say(int v) { out(v); return v; } }",
    ),
    "overloads that would collide": (
        "B b = new B(); out(new C().stay((A) b) + new D().stay(b) + new D().stay((A) b) + b.stay());",
        BASE
        + "class B extends A {} class C { int stay(A a) { return a.x; } } class D extends C { int stay(B b) { return 10 * b.x; } }",
    ),
    "arrays in signatures that would collide": (
        "B[] b = { new B() }; out(C.stay((A[]) b) + C.stay(b) + b[0].stay());",
        BASE
        + "class B extends A {} class C { static int stay(A[] a) { return a.length; } static int stay(B[] b) { return b[0].x * 10; } }",
    ),
}


@pytest.mark.parametrize("name", VERTICAL)
def test_merged_vertically(optimize, name):
    result = merged(optimize, *VERTICAL[name])
    assert any(row["class"] == "p.A" for row in result.changes("merge vertically")) and not result.has("A")


def with_newer_superclass(jar):
    entries = read_jar(jar)
    entries["p/B.class"] = entries["p/B.class"][:7] + bytes([55]) + entries["p/B.class"][8:]
    write_jar(jar, entries)


def many_strings(name):
    """They fill more than half of a constant pool."""
    lists = [", ".join(f'"{name}{part}.{number}"' for number in range(2800)) for part in range(6)]
    methods = [
        f"static List<String> stay{name}{part}() {{ return List.of({items}); }}" for part, items in enumerate(lists)
    ]
    calls = ", ".join(f"stay{name}{part}()" for part in range(6))
    return f"{' '.join(methods)} static Object stay{name}() {{ return List.of({calls}); }}"


# By policy: main's body, the classes, and further options.
NOT_VERTICAL = {
    "kept": (USE, BASE + "class B extends A {}", {"rules": "-noverticalclassmerging class p.A"}),
    "instantiated": (USE + "out(new A().stay());", BASE.replace("abstract ", "") + "class B extends A {}", {}),
    "class literal": (USE + "out((Object) A.class == b.getClass());", BASE + "class B extends A {}", {}),
    "class lock": (
        USE + "A.stayLocked();",
        BASE.replace("int x", "static synchronized void stayLocked() { out(Thread.holdsLock(B.class)); } int x")
        + "class B extends A {}",
        {},
    ),
    "attributes": (USE, "@Deprecated " + BASE + "class B extends A {}", {"rules": "-keepattributes *Annotation*"}),
    "kept target": (USE, BASE + "class B extends A {}", {"rules": "-keep class p.B"}),
    "class file": (USE, BASE + "class B extends A {}", {"edit": with_newer_superclass}),
    "package access": (
        USE,
        "class B extends q.A {}",
        {"files": {"q/A.java": OTHER_PACKAGE}, "rules": "-keep class q.C { *; }"},
    ),
    "optional code": (
        USE + "A.stayStatic();",
        BASE.replace("int x", "static void stayStatic() { out(1); } int x")
        + "class B extends A { int stay() { return new javax.security.auth.Subject().getPrincipals().size(); } }",
        {},
    ),
    "array test": (
        USE + "Object o = yes() ? new A[1] : new B[1]; out(o instanceof B[]);",
        BASE + "class B extends A {}",
        {},
    ),
    "initializer order": (
        "A.stayStatic();" + USE,
        BASE.replace("int x", "static void stayStatic() { out(1); } int x")
        + 'class B extends A { static { out("init"); } }',
        {},
    ),
    "interface order": (
        "for (B b : new B[] {new C(), new D()}) out(b.stay() + b.first() + ((Second) b).second());",
        "interface First { int X = C.say(1); default int first() { return X; } } "
        "interface Second { int Y = C.say(2); default int second() { return Y; } } "
        "interface A extends First { int stay(); } interface B extends A {} "
        "class C implements A, Second, B { static int say(int v) { out(v); return v; } public int stay() { return n(1); } } "
        "class D implements B, Second { public int stay() { return n(2); } }",
        {},
    ),
    "default super call": (
        USE + "out(new C().stay());",
        "interface I { default int stay() { return n(1); } } class C implements I {} "
        "abstract class A implements I { A() { out(0); } } class B extends A { public int stay() { return super.stay() + 1; } }",
        {},
    ),
    "member names": (
        USE + "out(b.x);",
        BASE + "class B extends A { int x = n(2); }",
        {"rename": False},
    ),
    "override access": (
        "A b = yes() ? new B() : new C(); out(b.stay());",
        "abstract class A { int stay() { return n(1); } } class B extends A { int stay() { return super.stay() + 1; } } "
        "class C extends B {}",
        {"rules": "-keep class p.C"},
    ),
    "pool size": (
        USE + "out(A.stayA().hashCode() + B.stayB().hashCode());",
        BASE.replace("int x", many_strings("A") + "int x") + f"class B extends A {{ {many_strings('B')} }}",
        {},
    ),
    "collision": (
        USE + "out(C.stay((A) b) + C.stay(b));",
        BASE
        + "class B extends A {} class C { static int stay(A a) { return a.x; } static int stay(B b) { return -b.x; } }",
        {"rename": False},
    ),
    "one subtype": (USE + "out(new C().stay());", BASE + "class B extends A {} class C extends A {}", {}),
}


@pytest.mark.parametrize("policy", NOT_VERTICAL)
def test_not_merged_vertically(optimize, policy):
    main, others, options = NOT_VERTICAL[policy]
    result = merged(optimize, main, others, **options)
    rows = [row for row in result.log if row["pass"] == "merge vertically" and row["class"] in ("p.A", "q.A")]
    assert not any(row["change"] for row in rows) and rows[-1]["why"].startswith(f"{policy}: ")


SIBLINGS = """interface I { int stay(int v); }
class A implements I { int a = n(1);\n public int stay(int v) {\n return a / v; } }
class B implements I { int b = n(2);\n public int stay(int v) {\n return b % v; } }"""
CALLS = "I a = yes() ? new A() : new B(), b = yes() ? new B() : a; out(a.stay(1) + b.stay(7)); fails(() -> a.stay(n(0))); fails(() -> b.stay(n(0)));"

HORIZONTAL = {
    "siblings": (CALLS, SIBLINGS),
    "one inherits what the other overrides": (
        "for (P p : new P[] { new A(), new B(), new P() }) out(p.stay());",
        "class P { int stay() { return n(1); } } class A extends P { int stay() { return super.stay() + 1; } } class B extends P { B() { out(0); } }",
    ),
    "a call from the superclass's constructor": (
        "for (P p : new P[] { new A(), new B() }) out(p.seen);",
        "abstract class P { int seen = stay(); abstract int stay(); } "
        "class A extends P { int stay() { return n(1); } } class B extends P { int stay() { return n(2); } }",
    ),
    "callbacks of the JDK": (
        'out(new A() + " " + new B());',
        'class A { public String toString() { return "a"; } } class B { public String toString() { return "b"; } }',
    ),
    "static holders with their own initializers": (
        "out(A.stay(n(0)) + B.stay(n(1)));",
        "class A { static int[] t = { 1, 2 }; static int stay(int i) { return t[i]++; } } "
        "class B { static int[] t = { 3, 4 }; static int stay(int i) { return t[i]--; } }",
    ),
}


@pytest.mark.parametrize("name", HORIZONTAL)
def test_merged_horizontally(optimize, name):
    result = merged(optimize, *HORIZONTAL[name])
    assert result.count("A", "B") == 1 and result.changes("merge horizontally")


def test_anonymous_classes_are_merged(optimize):
    main = "int k = n(3); for (Runnable r : new Runnable[] { %s, %s }) r.run();"
    made = tuple(f"new Runnable() {{ public void run() {{ out(k {sign} 2); }} }}" for sign in "+*")
    assert merged(optimize, main % made, "").count("Main$1", "Main$2") == 1


def test_a_class_id_is_added_only_for_dispatch(optimize):
    others = "class A { int a = n(1); int stayA() { return a; } } class B { int b = n(2); int stayB() { return b; } }"
    result = merged(optimize, "out(new A().stayA() + new B().stayB());", others)
    assert result.count("A", "B") == 1 and "classId" not in result.mapping.read_text()
    assert "classId" in merged(optimize, CALLS, SIBLINGS).mapping.read_text()


def with_in_b(text):
    return SIBLINGS.replace("int b = n(2);", f"int b = n(2); {text}")


NOT_HORIZONTAL = {
    "kept": (CALLS, SIBLINGS, {"rules": "-nohorizontalclassmerging class p.B"}),
    "subtypes": (CALLS + "out(new C().stay(1));", SIBLINGS + "class C extends B {}", {}),
    "special parent": (CALLS, SIBLINGS.replace(" implements", " extends Exception implements"), {"trust_rules": True}),
    "class literal": (CALLS + "out(B.class.isInstance(a));", SIBLINGS, {}),
    "class lock": (CALLS + "B.stayLocked();", with_in_b("static synchronized void stayLocked() { out(1); }"), {}),
    "attributes": (
        CALLS,
        SIBLINGS.replace("class B", "@Deprecated class B"),
        {"rules": "-keepattributes *Annotation*"},
    ),
    "type test": (CALLS + "fails(() -> out(((B) a).b));", SIBLINGS, {"rename": False}),
    "array type": (CALLS + "Object[] all = new B[1]; fails(() -> all[0] = a);", SIBLINGS, {}),
    "initializer": (CALLS, with_in_b('static { out("init"); }'), {}),
    "constructor reference": (
        CALLS + "Supplier<I> s = B::new; out(Optional.<I>empty().orElseGet(s).stay(1));",
        SIBLINGS,
        {},
    ),
    "getClass": (CALLS + "out(new HashSet<>(List.of(a.getClass(), b.getClass())).size());", SIBLINGS, {}),
    "kinship": (
        CALLS + "out(b instanceof Cloneable);",
        SIBLINGS.replace("B implements I", "B implements I, Cloneable"),
        {},
    ),
    "optional code": (CALLS, with_in_b("{ out(new javax.security.auth.Subject().getPrincipals().size()); }"), {}),
    "object size": (
        CALLS,
        with_in_b("long c = n(1), d = n(2), e = n(3), g = n(4), h = n(5), j = n(6), k = n(7);").replace(
            "b % v", "(int) (b + c + d + e + g + h + j + k) % v"
        ),
        {},
    ),
    "start-up": (
        "I a = new A(); out(a.stay(1)); I b = yes() ? new B() : a; out(b.stay(1));",
        SIBLINGS.replace("return b % v;", "out(n(v));" * 300 + "return b;"),
        {},
    ),
    "size": (CALLS, SIBLINGS.replace("return b % v;", "out(n(v));" * 1700 + "return b % v;"), {}),
    "kept host": (
        "out(B.stay(n(1)));",
        "class B { static int stay(int v) { return v + 1; } }",
        {},
    ),
}


@pytest.mark.parametrize("policy", NOT_HORIZONTAL)
def test_not_merged_horizontally(optimize, policy):
    main, others, options = NOT_HORIZONTAL[policy]
    result = merged(optimize, main, others, **options)
    assert result.has("B") and result.refusals("merge horizontally", "B")[-1].startswith(f"{policy}: ")


@pytest.mark.parametrize("rows", ["new I[n(1)][]", "new I[n(1)][n(1)]"])
def test_an_array_of_arrays_still_refuses_a_row_of_a_superclass(optimize, rows):
    others = (
        "interface I { int stay(); } abstract class A {} class B extends A implements I { public int stay() { return 1; } } "
        "class C implements I { public int stay() { return 2; } }"
    )
    main = f"Object[][] rows = {rows}; fails(() -> rows[0] = new A[n(0)]); for (I i : new I[] {{new B(), new C()}}) out(i.stay());"
    assert merged(optimize, main, others).output.split() == ["java.lang.ArrayStoreException", "1", "2"]


def test_narrow_fields_may_be_idle_in_greater_numbers(optimize):
    others = with_in_b("int c = n(1), d = n(2), e = n(3), g = n(4), h = n(5), j = n(6), k = n(7);")
    others = others.replace("b % v", "(b + c + d + e + g + h + j + k) % v")
    assert merged(optimize, CALLS, others).count("A", "B") == 1
    assert merged(optimize, CALLS, others, goal="speed").has("A", "B")


VOLATILE = "-keepclassmembers class * { volatile <fields>; }"


def test_a_rule_for_volatile_fields_does_not_keep_classes_apart(optimize):
    result = merged(
        optimize,
        CALLS,
        SIBLINGS.replace("{ int ", "{ volatile int ").replace("I { volatile int stay", "I { int stay"),
        rules=VOLATILE,
    )
    assert result.count("A", "B") == 1 and {"a", "b"} <= set(result.members("A"))


def test_kept_fields_of_one_name_keep_their_classes_apart(optimize):
    classes = [
        f"class {name} implements I {{ {field} = n(1); public int stay(int d) {{ return {field[-1]} + {ord(name)}; }} }}"
        for name, field in (("A", "int w"), ("B", "volatile int v"), ("C", "volatile int v"))
    ]
    main = "for (I i : new I[] { new A(), new B(), new C() }) out(i.stay(1));"
    result = merged(optimize, main, "interface I { int stay(int d); }" + "".join(classes), rules=VOLATILE)
    assert result.count("A", "B", "C") == 2


def test_the_class_of_a_field_updater_is_not_merged(optimize):
    updater = 'java.util.concurrent.atomic.AtomicIntegerFieldUpdater.newUpdater(B.class, "c")'
    others = with_in_b(f"volatile int c; int stayCount() {{ return {updater}.incrementAndGet(this); }}")
    assert merged(optimize, CALLS + "out(new B().stayCount());", others, rules=VOLATILE, trust_rules=True).has("A", "B")


def test_every_policy_has_a_case():
    assert {*policies.VERTICAL_SOURCE, *policies.VERTICAL_PAIR} <= set(NOT_VERTICAL)
    assert {*policies.HORIZONTAL, *policies.HOST} <= set(NOT_HORIZONTAL)
    assert set(policies.HORIZONTAL_PAIR) <= {*NOT_VERTICAL, *NOT_HORIZONTAL}


def test_a_class_that_travels_as_an_object_is_seen_by_get_class(optimize):
    members = "static Set<Object> seen = new HashSet<>(); static void f(Object o) { seen.add(o.getClass()); }"
    assert merged(optimize, CALLS + "f(a); f(b); out(seen.size());", SIBLINGS, members).has("A", "B")
    assert merged(optimize, CALLS + 'f("a"); out(seen.size());', SIBLINGS, members).count("A", "B") == 1


def test_classes_compared_before_a_throw_stay_apart(optimize):
    members = "static void f(I a, I b) { out(a.getClass() == b.getClass()); throw new IllegalStateException(); }"
    assert merged(optimize, CALLS + "fails(() -> f(new A(), new B()));", SIBLINGS, members).has("A", "B")


def test_a_class_that_only_goes_into_an_exception_is_not_observed(optimize):
    """The harness prints exceptions, so by default the name would stay."""
    members = 'static void f(I a) { throw new IllegalStateException(String.format("%s", a.getClass())); }'
    assert merged(optimize, CALLS + "fails(() -> f(b));", SIBLINGS, members, trust_rules=True).count("A", "B") == 1


@pytest.mark.parametrize("sibling", ["", "class C extends A {}"])
def test_a_subclass_stays_usable_when_its_superclass_fails_to_initialize(optimize, sibling):
    others = "abstract class A { static int v = new B().hashCode() / n(0); } class B extends A {}"
    main = "fails(() -> out(A.v)); fails(() -> new B().hashCode());" + "fails(() -> new C().hashCode());" * bool(
        sibling
    )
    assert "no failure" in merged(optimize, main, others + sibling).output


def test_the_bodies_of_enum_constants_are_merged(optimize):
    others = "enum E { A { int stay() { return n(1); } }, B { int stay() { return n(2); } }; abstract int stay(); }"
    main = "for (E e : EnumSet.allOf(E.class)) out(e.stay() + e.compareTo(E.B) + e.name());"
    assert merged(optimize, main, others).count("E$1", "E$2") == 1


@pytest.mark.parametrize("use", ["B.zero", "new B().one"])
def test_what_initializes_a_subclass_in_time_stays(optimize, use):
    others = (
        f"class A {{ static int early = {use}, v = 1 / n(0); }} class B extends A {{ static int zero; int one = 1; }}"
    )
    assert "no failure" in optimize("fails(() -> out(A.v)); fails(() -> new B().hashCode());", "", others).output


def test_callbacks_of_different_kinds_are_merged(optimize):
    others = """class A implements Runnable { public void run() { out(1); } }
        class B implements Comparator<String> { public int compare(String a, String b) { return b.compareTo(a); } }"""
    main = 'new Thread(new A()).run(); out(Collections.max(List.of("a", "b"), new B().reversed()));'
    assert merged(optimize, main, others).count("A", "B") == 1


def test_a_holder_does_not_make_its_host_initialize(optimize):
    others = """class H { static int stay(int v) { return v + 1; } }
        class A { static { out("A"); } static int stay() { return H.stay(n(1)); } }
        class B { static { out("B"); } static int stay() { return H.stay(n(2)); } }"""
    assert merged(optimize, "out(B.stay()); out(A.stay());", others).has("A", "B", "H")


def test_a_static_method_moves_to_its_only_user(optimize):
    body = 'out(String.join("-", new TreeSet<>(List.of("b", "a" + v))));'
    others = f"""class A {{ static void helper(int v) {{ {body * 4} }} int stay() {{ return n(1); }} }}
        class B {{ void stay(int v) {{ {body} A.helper(v); A.helper(v + 1); A.helper(v + 2); }} }}"""
    main = "out(new A().stay()); new B().stay(n(1)); out(A.class.isInstance(args) || B.class.isInstance(args));"
    assert [row["what"] for row in merged(optimize, main, others).changes("move statics")] == ["move to p.B"]


def test_why_names_the_policy(harness, tmp_path):
    jar = Optimizer(harness, tmp_path).compile(CALLS + "out(B.class.isInstance(a));", "", SIBLINGS)
    (tmp_path / "rules.pro").write_text("-keep class p.T { *; }")
    text = jarpress("why", "--not-merged", "p.B", jar, "--rules", tmp_path / "rules.pro").stdout
    assert text.startswith("p.B remains a class.") and "class literal: the program holds" in text
    assert "is not a class" in jarpress("why", "--not-merged", "p.B.stay", jar, status=1).stderr


def test_holders_whose_methods_share_a_name_that_must_stay_do_not_meet(optimize):
    others = "".join(f"class {name} {{ static int stay() {{ return n({at}); }} }}" for at, name in enumerate("AB"))
    others += "class C { static int stayAll() { return A.stay() + B.stay(); } }"
    main = 'out(C.stayAll()); out(new Throwable().getStackTrace()[0].getMethodName().equals("stay"));'
    assert merged(optimize, main, others).count("A", "B", "C") == 2
