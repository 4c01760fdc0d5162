"""Array literals, and other code that repeats itself with other constants, become strings and loops."""

import random

import pytest

_CHANCE = random.Random(3)


def numbers(low, high, count=120):
    return ", ".join(map(str, [low, high, *[_CHANCE.randint(low, high) for _ in range(count)]]))


def packed(result):
    return [int(row["what"].split()[1]) for row in result.changes("array tables")]


def test_every_kind_of_int_keeps_its_values(optimize):
    ranges = [
        ("byte", -128, 127),
        ("char", 0, 65534),
        ("short", -32768, 32767),
        ("int", 1, 100),
        ("int", -70000, -9000),
    ]
    ranges += [("int", -(2**31), 2**31 - 1), ("int", -(2**31), 9 - 2**31), ("int", 2**31 - 9, 2**31 - 1)]
    members = [f"static {kind}[] t{n} = {{{numbers(low, high, 298)}}};" for n, (kind, low, high) in enumerate(ranges)]
    members += [f"static boolean[] t8 = {{{', '.join(['true'] * 300)}}};"]
    result = optimize("".join(f"out(Arrays.toString(t{n}).hashCode());" for n in range(9)), "\n".join(members))
    assert packed(result) == [300] * 9
    assert len(result.classes()["p/Main.class"]) < 9 * 300 * 4


def test_strings_keep_their_identity_whatever_they_hold(optimize):
    words = [
        '"tea"',
        '""',
        r'"\0"',
        r'"\1\2"',
        r'"\ud800"',
        r'"\udc00"',
        '"a.b|c"',
        *[f'"w{n}"' for n in range(90)],
        '""',
    ]
    main = 'out(Arrays.hashCode(words) + " " + words.length); out(words[n(0)] == "tea"); out(words[n(1)] == "");'
    result = optimize(main, f"static String[] words = {{{', '.join(words)}}};")
    assert packed(result) == [len(words)]
    assert result.output.split()[2:] == ["true", "true"]


def test_a_table_too_long_for_one_string_takes_several(optimize):
    words = ", ".join(f'"{n:04}{"x" * 96}"' for n in range(1000))
    result = optimize("out(Arrays.hashCode(words));", f"static String[] words = {{{words}}};")
    assert packed(result) == [636, 364]


def test_a_table_ends_at_an_element_that_is_computed(optimize):
    members = f"static int[][] rows = {{{{{numbers(1, 99)}, n(5), {numbers(1, 99)}}}, {{{numbers(1, 99, 98)}}}}};"
    assert packed(optimize("out(Arrays.deepToString(rows));", members)) == [122, 122, 100]


def test_zeros_that_are_not_stored_stay(optimize):
    stores = "".join(f"t[{n + n // 3 + 50 * (n >= 100)}] = {n % 7 + 1};" for n in range(200))
    members = f"static int[] t = make(); static int[] make() {{ int[] t = new int[400]; {stores} return t; }}"
    assert packed(optimize("out(Arrays.toString(t));", members)) == [200]


def test_an_interface_can_hold_one(optimize):
    others = f"interface Codes {{ int[] ALL = {{{numbers(1, 99)}}}; }}"
    assert packed(optimize("out(Arrays.toString(Codes.ALL));", others=others, release=8)) == [122]


@pytest.mark.parametrize(
    "members",
    [
        f"static int[] t = {{{numbers(1, 99, 20)}}}; static int[] f() {{ return t; }}",
        f"static int[] f() {{ return new int[] {{{numbers(1, 99)}}}; }}",
        f"static java.lang.ref.Reference<int[]> t = new java.lang.ref.SoftReference<>(new int[] {{{numbers(1, 99)}}}); static int[] f() {{ return t.get(); }}",
    ],
    ids=["short", "in a method", "under an unconstructed object"],
)
def test_a_literal_stays(optimize, members):
    assert packed(optimize("out(Arrays.toString(f()));", members)) == []


def test_the_name_of_a_class_can_still_be_adapted(optimize):
    words = ", ".join(['"p.Plugin"', *[f'"w{n}"' for n in range(90)]])
    main = "out(words[n(0)].equals(Plugin.class.getName()));"
    result = optimize(
        main, f"static String[] words = {{{words}}};", "class Plugin {}", rules="-adaptclassstrings", rename=True
    )
    assert result.output.split() == ["true"]


PAIR = "record Pair(int low, int high) { static Pair stay(int low, int high) { return new Pair(low, 100 / high); } }"


def pairs(count=60, last="", between=", "):
    return between.join(
        [f"Pair.stay({n * n * 50}, {n * n * 50 + 1 + n % 3})" for n in range(count)] + [last][: bool(last)]
    )


def puts(count=40):
    return "".join(f'map.put("key{n * 7 % 41}", {n * 1000003 % 77777}); ' for n in range(count))


def test_calls_with_constant_arguments_become_a_loop(optimize):
    result = optimize("out(Arrays.toString(all));", f"static Pair[] all = {{{pairs()}}};", PAIR)
    assert packed(result) == [60] and result.code("<clinit>").count("Pair.stay") == 1


def test_texts_and_ints_share_a_loop(optimize):
    members = f"static Map<String, Integer> map = new LinkedHashMap<>(); static {{ {puts()} }}"
    result = optimize('out(map); out(map.keySet().iterator().next() == "key0");', members)
    assert packed(result) and result.output.split()[-1] == "true"


def test_new_objects_are_made_in_the_loop(optimize):
    made = ", ".join(f'new AbstractMap.SimpleEntry<>("k{n}", "v{n * 3}")' for n in range(40))
    assert packed(optimize("out(Arrays.toString(all));", f"static Object[] all = {{{made}}};")) == [40]


def test_a_method_that_only_an_initializer_calls_is_packed(optimize):
    members = (
        f"static Map<String, Integer> map = new TreeMap<>(); static {{ stay(); }} static void stay() {{ {puts()} }}"
    )
    assert packed(optimize("out(map);", members)) == [40]


@pytest.mark.parametrize("calls", ["stay(); stay();", "for (int i = 0; i < n(2); i++) stay();"])
def test_a_method_that_runs_again_is_not(optimize, calls):
    members = (
        f"static Map<String, Integer> map = new TreeMap<>(); static {{ {calls} }} static void stay() {{ {puts()} }}"
    )
    assert packed(optimize("out(map);", members)) == []


def test_a_row_that_fails_leaves_the_earlier_ones_done(optimize):
    rows = f"{pairs(30, 'Pair.stay(5, 0)', ');all.add(')});all.add({pairs(30, between=');all.add(')}"
    members = f"""static List<Pair> all = new ArrayList<>();
        static {{ try {{ all.add({rows}); }} catch (ArithmeticException e) {{ e.printStackTrace(); }} }}"""
    result = optimize("out(all.size()); out(all);", members, PAIR)
    assert packed(result) and result.output.split()[0] == "30"


def test_rows_on_lines_of_their_own_stay_unless_lines_are_dropped(optimize):
    others = f"{PAIR} class Table {{ static Pair[] all = {{{pairs(between=',' + chr(10))}}}; }}"
    assert packed(optimize("out(Arrays.toString(Table.all));", "", others)) == []
    assert packed(optimize("out(Arrays.toString(Table.all));", "", others, line_numbers=False)) == [60]


def test_a_repetition_ends_where_a_handler_does(optimize):
    caught = f"try {{ {puts()} }} catch (RuntimeException e) {{ out(1); }}"
    members = f"static Map<String, Integer> map = new TreeMap<>(); static {{ {puts()} {caught} {puts()} }}"
    assert all(rows <= 40 for rows in packed(optimize("out(map);", members)))


def test_each_lambda_keeps_a_class_of_its_own(optimize):
    rows = "".join(f'map.put("key{n}", (Runnable) System::gc); ' for n in range(40))
    members = f"static Map<String, Object> map = new TreeMap<>(); static {{ {rows} }}"
    assert packed(optimize("out(new HashSet<>(map.values()).size());", members)) == []


COLUMNS = {
    "rising": lambda row, left: 70000 + row * row * 3,
    "falling": lambda row, left: -row * 1000 - row % 3,
    "wrapping": lambda row, left: (2**31 - 50 + row * 7 + row % 2 + 2**31) % 2**32 - 2**31,
    "even steps": lambda row, left: row * 12345,
    "near the row number": lambda row, left: row + 500 + row % 2,
    "near its neighbour": lambda row, left: left ^ row % 4,
    "scattered": lambda row, left: _CHANCE.randint(-(2**31), 2**31 - 1),
}


@pytest.mark.parametrize("first", COLUMNS)
def test_columns_keep_their_values_whatever_their_base(optimize, first):
    def row(number):
        left = COLUMNS[first](number, 0)
        return f"stay({left}, {COLUMNS['near its neighbour'](number, left)}, {COLUMNS['rising'](number, 0)});"

    members = f"""static {{ {"".join(map(row, range(200)))} }}
        static void stay(int a, int b, int c) {{ out(a + " " + b + " " + c); }}"""
    assert packed(optimize("out(0);", members)) == [200]


def test_literals_stay_the_keys_of_a_weak_map(optimize):
    rows = "".join(f'map.put("key{n}", {n}); ' for n in range(60))
    members = f"static Map<String, Object> map = new WeakHashMap<>(); static {{ {rows} }}"
    assert packed(optimize("System.gc(); out(new TreeSet<>(map.keySet()).size());", members)) == []
    assert packed(optimize("out(map.size());", members.replace("WeakHashMap", "HashMap"))) != []
