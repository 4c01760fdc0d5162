"""Each pass over bodies: a case that it must change, and those that it must leave alone."""

import pytest

# The call in main, the members of Main, and all that is left of f.
SIMPLIFIED = {
    "constants": ("out(f())", "static int f() { int a = 6, b = a * 7; return b >> 1; }", "iconst 21; ireturn"),
    "overflow": ("out(f())", "static int f() { int a = 1 << 31, b = -1; return a / b + a; }", "iconst 0; ireturn"),
    "range": ("out(f(9))", "static int f(int x) { return (x & 7) > 7 ? n(1) : 2; }", "iconst 2; ireturn"),
    "loop": (
        "out(f())",
        "static int f() { int a = 1; while (a != 1) { a = n(a); } return a; }",
        "iconst 1; ireturn",
    ),
    "switch": (
        "out(f())",
        "static int f() { int k = 2; switch (k) { case 1: return n(1); case 2: return 5; } return n(0); }",
        "iconst 5; ireturn",
    ),
    "nullness": ("out(f())", "static boolean f() { Object o = new int[1]; return o == null; }", "iconst 0; ireturn"),
    "type": ("out(f())", 'static boolean f() { Object o = "a"; return o instanceof Number; }', "iconst 0; ireturn"),
    "algebra": ("out(f(4))", "static int f(int x) { int one = 1; return (x * one) | (one - 1); }", "iload; ireturn"),
    "boxing": ("out(f(400))", "static int f(int x) { Integer boxed = x; return boxed; }", "iload; ireturn"),
    "cast": ('out(f("a"))', "static String f(String s) { Object o = s; return (String) o; }", "aload; areturn"),
    "condition": ("out(f(true))", "static boolean f(boolean b) { return b ? true : false; }", "iload; ireturn"),
    "dead code": ("f(1); out(1)", "static void f(int x) { int y = x * 3; new StringBuilder().append(y); }", "return"),
    "string": ("out(f())", 'static int f() { String s = "four"; return s.length(); }', "iconst 4; ireturn"),
    "static constant": ("out(f())", "static int limit = 8; static int f() { return limit; }", "iconst 8; ireturn"),
    "unwritten field": ("out(f())", "static String never; static Object f() { return never; }", "aconst_null; areturn"),
    "unread field": ("f(1); out(1)", "static int last; static void f(int x) { last = x; }", "return"),
    "uninstantiated": (
        "out(f(null))",
        "static class Never {} static boolean f(Object o) { return o instanceof Never; }",
        "iconst 0; ireturn",
    ),
    "enum ordinal": ("out(f())", "enum E { A, B } static int f() { return E.B.ordinal(); }", "iconst 1; ireturn"),
}

# The same, with something that must still be in f.
UNTOUCHED = {
    "division by zero": ("fails(() -> f(0))", "static void f(int x) { int unused = 1 / x; }", "idiv"),
    "negative zero": ("out(f(-0.0))", "static double f(double x) { return x + 0.0; }", "dadd"),
    "not a number": ("out(f(0f / 0))", "static boolean f(float x) { return x == x; }", "fcmpl"),
    "failing cast": ("fails(() -> f(1))", "static void f(Object o) { String s = (String) o; }", "checkcast"),
    "array size": ("fails(() -> f(-1))", "static void f(int x) { int[] a = new int[x]; }", "newarray"),
    "array store": (
        "fails(() -> f(1))",
        "static void f(Object o) { Object[] a = new String[1]; a[0] = o; }",
        "aastore",
    ),
    "volatile": (
        "out(f(1))",
        "static volatile int v; static int f(int x) { v = x; return v; }",
        "getstatic p/Main.v",
    ),
    "aliased store": (
        "Main m = new Main(); out(f(m, m))",
        "int x; static int f(Main a, Main b) { a.x = 1; b.x = 2; return a.x; }",
        "getfield",
    ),
    "call in between": (
        "out(f())",
        "static int x; static void stay() { x = n(2); } static int f() { x = 1; stay(); return x; }",
        "getstatic",
    ),
    "initializer": (
        "f()",
        'static class Loud { static int x; static { out("init"); } } static void f() { int unused = Loud.x; }',
        "Loud",
    ),
    "string identity": ("out(f())", 'static boolean f() { String a = "a"; return a + "b" == "ab"; }', "if_acmp"),
    "stack overflow handler": (
        "out(f(1))",
        "static int stay(int x) { return x * x; } "
        "static int f(int x) { try { return stay(x); } catch (StackOverflowError e) { return 0; } }",
        "catch java/lang/StackOverflowError",
    ),
}


@pytest.mark.parametrize("name", SIMPLIFIED)
def test_simplified(optimize, name):
    call, members, expected = SIMPLIFIED[name]
    assert optimize(f"{call};", members).code() == expected


@pytest.mark.parametrize("name", UNTOUCHED)
def test_left_alone(optimize, name):
    call, members, expected = UNTOUCHED[name]
    assert expected in optimize(f"{call};", members).code()


def test_a_stored_value_is_not_loaded_again(optimize):
    result = optimize(
        "Main m = new Main(); out(f(m, 2) + m.x);", "int x; static int f(Main m, int v) { m.x = v; return m.x; }"
    )
    assert "putfield" in result.code() and "getfield" not in result.code()


def test_a_second_null_check_folds(optimize):
    code = optimize('out(f("a"));', "static int f(String s) { int n = s.length(); return s == null ? -1 : n; }").code()
    assert "ifn" not in code


def test_a_handler_that_nothing_reaches_goes(optimize):
    members = "static int f(int x) { try { return Math.abs(x); } catch (RuntimeException e) { return n(0); } }"
    assert "catch" not in optimize("out(f(-1));", members).code()


@pytest.mark.parametrize(
    ("declaration", "update", "shown", "expected"),
    [
        ("int x = 3", "x = a | 8; stay()", "x", "12"),
        ("int x = 3", "x = a | 8; if (one == 1) throw null", "x", "12"),
        ("boolean x = false", "x = true; stay()", "x", "true"),
        ("String x = null", 'x = "a"; stay()', "x == null", "false"),
        ("Object x = new int[1]", "x = null; stay()", "x instanceof int[]", "false"),
    ],
)
def test_a_handler_sees_what_was_assigned_just_before_the_throw(optimize, declaration, update, shown, expected):
    # The dead call has the method analysed again, once the assignment and the throw share a block.
    members = f"""static void stay() {{ if (yes()) throw new IllegalStateException(); }}
        static void f(int a) {{
            int one = 1; if (one == 2) n(77);
            {declaration};
            try {{ n(a); {update}; }} catch (RuntimeException e) {{ out({shown}); }}
        }}"""
    result = optimize("f(4);", members)
    assert result.output.split() == [expected] and "77" not in result.code()


def test_a_jump_is_threaded_through_a_flag(optimize):
    members = "static void f(int x) { boolean ok = x > 0 ? yes() : false; if (ok) out(x); }"
    assert "goto" not in optimize("f(1); f(0);", members).code()


def test_constant_appends_are_joined(optimize):
    members = 'static String f(int x) { return new StringBuilder().append("n").append(1).append(x).toString(); }'
    assert "ldc n1;" in optimize("out(f(2));", members).code()


def test_constants_go_into_a_concatenation(optimize):
    code = optimize("out(f(2));", 'static String f(int x) { int k = 7; return "a" + k + x; }').code()
    assert "ldc a7;" in code and "invokedynamic" not in code


def test_a_concatenation_keeps_its_order_and_makes_a_new_string(optimize):
    members = """static String f(StringBuilder b, char[] none, byte small) { return b + "," + b.append("x").length() + none + small; }
        static boolean fEmpty(String a, String b) { return a + b == ""; }
        static String fTry(int x) { try { return 1 / x + "/" + n(x) + 'c' + 0.5f * x; } catch (RuntimeException e) { return "-"; } }"""
    result = optimize(
        'out(f(new StringBuilder("b"), null, (byte) -1)); out(fEmpty("", "")); out(fTry(0) + fTry(1));', members
    )
    assert not any("invokedynamic" in result.code(name) for name in ("f", "fEmpty", "fTry"))


def test_an_interface_call_names_its_only_target(optimize):
    others = "interface I { int stay(); } class A implements I { public int stay() { return n(1); } }"
    members = "static A a = new A(); static int f() { I i = a; return i.stay(); }"
    result = optimize("out(f());", members, others, rules="-keep interface p.I\n-keep class p.A { *; }")
    assert "invokevirtual p/A.stay" in result.code()


def test_a_switch_map_class_goes(optimize):
    members = "enum E { A, B, C } static int f(E e) { switch (e) { case C: return 5; case A: return 7; } return 0; }"
    result = optimize("for (E e : E.values()) out(f(e)); fails(() -> f(null));", members)
    assert "ordinal" in result.code() and "iaload" not in result.code() and not result.has("Main$1")


def test_unused_and_constant_arguments_and_results_go(optimize):
    others = "class A { int stay(int unused, int constant, int real) { out(constant + real); return real * 2; } }"
    main = "A a = new A(); a.stay(n(1), 5, n(2)); a.stay(n(2), 5, n(3));"
    method = optimize(main, "", others, rules="-keep class p.A").members("A")["stay"]
    assert (method.descriptor, method.is_static()) == ("(I)V", True)


def test_a_method_that_may_get_a_null_receiver_is_not_made_static(optimize):
    members = "void stay() { out(1); } static void f(Main m) { m.stay(); }"
    assert not optimize("f(new Main()); fails(() -> f(null));", members).members()["stay"].is_static()


@pytest.mark.parametrize("line_numbers", [True, False])
def test_a_bridge_goes_unless_a_trace_could_show_it(optimize, line_numbers):
    others = """class A { public void go() { out(1); } }
        class B extends A { public void go() { super.go(); } } class C extends A { public void go() { out(2); } }"""
    main = "for (A a : new A[] { new A(), new B(), new C() }) { a.go(); out(B.class.isInstance(a)); }"
    result = optimize(main, "", others, line_numbers=line_numbers)
    assert ("go" in result.members("B")) == line_numbers


def test_references_to_one_member_are_rebound_to_its_class(optimize):
    others = "class A { int v = n(1); } class B extends A {} class C extends A {}"
    members = "static int f(B b, C c) { return b.v + c.v; }"
    assert optimize("out(f(new B(), new C()));", members, others).code().count("getfield p/A.v") == 2


def test_methods_with_the_same_code_are_folded(optimize):
    body = "(int x) { return (x * 31 + 7) ^ (x >>> 3) ^ (x << 9) * (x | 77) + (x & 1234) * (x - 5678); }"
    members = f"static int a{body} static int b{body} static int f(int x) {{ return a(x) + a(x + 1) + a(-x) + b(x + 2) + b(x + 3) + b(~x); }}"
    assert len({"a", "b"} & set(optimize("out(f(3));", members).members())) == 1


def test_assumed_calls_go_and_assumed_values_fold(optimize):
    members = """static int calls; static void log() { calls++; } static int level() { return n(3); }
        static int f() { log(); return level() > 5 ? calls : 1; }"""
    rules = "-assumenosideeffects class p.Main { void log(); }\n-assumevalues class p.Main { int level() return 0..4; }"
    code = optimize("out(f());", members, rules=rules).code()
    assert "log" not in code and "calls" not in code and "level" in code


def test_an_excluded_optimization_does_not_run(optimize):
    result = optimize(
        "out(f(4));", "static int f(int x) { int k = 1; return x * k; }", rules="-optimizations !*/*/arithmetic"
    )
    assert "imul" in result.code()


def test_a_method_with_kept_local_variables_is_optimized_and_keeps_its_parameter_names(optimize):
    members = "static long f(long price, int count) { int one = 1; return price + count * one; }"
    result = optimize("out(f(4, 2));", members, rules="-keepattributes LocalVariable*")
    rows = result.members()["f"].encoded.decode(True, False).local_variables
    assert "imul" not in result.code()
    assert [(row.slot, row.name, row.signature) for row in rows] == [(0, "price", "J"), (2, "count", "I")]
