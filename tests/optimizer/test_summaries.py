"""Each part of a method summary: what it says, and a change that depends on it."""

import pytest
from jvm import find_test_jdk
from optimized import Optimizer

from jarpress.analysis.summaries import table
from jarpress.driver.build import Build, session
from jarpress.driver.input.loading import load
from jarpress.facts import effects as fx
from jarpress.facts import values
from jarpress.jobs import program_job
from jarpress.support.diagnostics import Diagnostics

SUBJECTS = """
class Loud { static int x = n(1); static { out("init"); } }
class A {
    static Object sink; static int count; int x, y, z;
    A(int x) { this.x = x; this.y = 5; }
    A() { sink = this; z = n(1); }
    int local() { return x + y + z; }
    void leaks() { sink = this; }
    int late() { count++; return x; }
    static int second(int unused, Object stored, A read) { sink = stored; return read.x; }
    static Object same(int n, Object o) { count += n; return o; }
    static int seven() { count++; return 7; }
    static void never() { throw new IllegalStateException(); }
    static Object made(boolean b) { return b ? new StringBuilder() : new StringBuilder("a"); }
    static int initializes() { return Loud.x; }
    static int sometimes(boolean b) { return b ? Loud.x : 0; }
    static int pure(int a) { return a * a + 1; }
    static int reads() { return count; }
    static int checksFirst(A a) { int v = a.x; count++; return v; }
    static int checksLate(A a) { count++; return a.x; }
    static int checksSometimes(A a, boolean b) { return b ? a.x : 0; }
}
"""
USES = """
A a = yes() ? new A(n(1)) : new A(); A b = yes() ? a : null;
out(b.local() + b.late() + A.second(n(1), b, b) + A.seven() + A.pure(n(2)) + A.reads()); b.leaks();
out(A.same(n(1), b) == A.sink); out(A.made(yes())); out(A.sometimes(yes()) + A.initializes());
out(A.checksFirst(b) + A.checksLate(b) + A.checksSometimes(b, yes())); fails(A::never);
fails(() -> A.checksFirst(null)); fails(() -> A.checksLate(null)); fails(() -> A.checksSometimes(null, yes()));
"""


@pytest.fixture(scope="module")
def summaries(harness, tmp_path_factory):
    folder = tmp_path_factory.mktemp("summaries")
    jar = Optimizer(harness, folder).compile(USES, "", SUBJECTS)
    rules = folder / "rules.pro"
    rules.write_text("-keep class p.T { *; }\n-optimizations code/simplification/branch")
    rules.write_text(rules.read_text() + "\n-keepclassmembers class p.A { <fields>; }")
    diagnostics = Diagnostics()
    job = program_job([jar], None, [rules], [], find_test_jdk(), None, diagnostics)
    with session() as libraries:
        known = Build(job, diagnostics, None).optimize(load(job, libraries, diagnostics), []).program_facts
    found = {method: summary for method, summary in known.summaries.items() if method.origin.owner == "p/A"}
    return {method.name if method.name != "<init>" else method.descriptor: summary for method, summary in found.items()}


def test_class_inlining(summaries):
    assert summaries["local"].receiver_stays_local and not summaries["leaks"].receiver_stays_local


def test_parameter_usage(summaries):
    assert (summaries["second"].used, summaries["second"].escaping) == (0b110, 0b010)


def test_returns(summaries):
    assert (summaries["same"].returns_argument, summaries["seven"].returns_argument) == (1, -1)
    assert repr(summaries["seven"].result) == "7"
    assert summaries["never"].never_returns and not summaries["seven"].never_returns


def test_invoke_semantics(summaries):
    assert summaries["local"].checks_receiver_first and not summaries["late"].checks_receiver_first
    assert summaries["initializes"].initializes_first.name == "p/Loud"
    assert summaries["sometimes"].initializes_first is None


def test_result_type(summaries):
    result = summaries["made"].result
    assert (result.type_name, result.exact, result.nullness) == ("java/lang/StringBuilder", True, values.NOT_NULL)


def test_initialized_classes(summaries):
    assert "p/Loud" in [cls.name for cls in summaries["initializes"].initializes]
    assert "p/Loud" not in [cls.name for cls in summaries["sometimes"].initializes]


def test_constructor(summaries):
    plain = summaries["(I)V"]
    assert {field.name: number for field, number in plain.stores_argument.items()} == {"x": 1}
    assert {field.name: value.low for field, value in plain.stores_constant.items()} == {"y": 5}
    assert summaries["()V"].leaks_receiver and not plain.leaks_receiver


def test_side_effects(summaries):
    assert summaries["reads"].effects & fx.OBSERVABLE == 0
    assert summaries["seven"].effects & fx.WRITES


def test_purity(summaries):
    assert summaries["pure"].depends_only_on_arguments and not summaries["reads"].depends_only_on_arguments


def test_throwing_on_null_differs_from_being_non_null_on_exit(summaries):
    names = ("checksFirst", "checksLate", "checksSometimes")
    assert [summaries[name].throws_if_null for name in names] == [1, 0, 0]
    assert [summaries[name].non_null_on_exit for name in names] == [1, 1, 0]


POINT = "class P { int x; P(int x) { this.x = x; } int twice() { return x + x; } }"
LOUD = 'class Loud { static int x = n(1); static { out("init"); } static int get() { return n(2); } }'
# By part: main, the members of Main, other classes, and what f has only without the part.
USERS = {
    "class inlining": (
        "out(f(1));",
        "static int f(int v) { P p = new P(v); while (p.x < 9) p.x += v; return p.twice(); }",
        POINT,
        "new ",
    ),
    "parameter usage": (
        "f(1);",
        "static void stay(long unused) { out(1); } static void f(int v) { stay(v); }",
        "",
        "stay(J)",
    ),
    "returns": (
        "out(f(1));",
        "static int stay(int v) { out(v); return v; } static int f(int v) { int w = stay(v); return w * w; }",
        "",
        "stay(I)I",
    ),
    "result type": (
        "out(f());",
        "static Object stay() { return new StringBuilder(); } static boolean f() { return stay() instanceof String; }",
        "",
        "instanceof",
    ),
    "invoke semantics": (
        "out(f(new Main())); fails(() -> f(null));",
        "int x = n(1); int get() { return x; } static int f(Main m) { return m.get(); }",
        "",
        "invokevirtual",
    ),
    "initialized classes": (
        "out(f());",
        "static void stay() { out(Loud.x); } static int f() { stay(); return Loud.get(); }",
        LOUD,
        "Loud.get",
    ),
    "constructor": (
        "out(f(1));",
        "static int f(int v) { P p = new P(v); int read = p.x; n(p.hashCode()); return read; }",
        POINT,
        "getfield",
    ),
    "side effects": (
        "f();",
        "static void f() { I i = yes() ? new A() : new B(); i.stay(); out(A.class.isInstance(i)); out(B.class.isInstance(i)); }",
        "interface I { int stay(); } class A implements I { public int stay() { return 1; } } "
        "class B implements I { public int stay() { return 2; } }",
        "stay",
    ),
    "purity": (
        "out(f(2));",
        "static int stay(int v) { return v * v; } static int f(int v) { return stay(v) + stay(v); }",
        "",
        "(I)I; iload; invokestatic",
    ),
    "null or throws": (
        "f(); fails(() -> stay(null));",
        'static int stay(String s) { return s.length(); } static void f() { stay("a"); }',
        "",
        "stay",
    ),
    "non-null on exit": (
        'out(f("a")); fails(() -> f(null));',
        "static void stay(String s) { out(0); out(s.length()); } static boolean f(String s) { stay(s); return s == null; }",
        "",
        "ifn",
    ),
}


@pytest.mark.parametrize("part", table.PARTS)
def test_a_pass_depends_on_the_part(optimize, monkeypatch, part):
    main, members, others, leftover = USERS[part]
    assert leftover not in optimize(main, members, others).code()
    monkeypatch.setitem(table.PARTS, part, lambda subject, summary: None)
    assert leftover in optimize(main, members, others).code()
