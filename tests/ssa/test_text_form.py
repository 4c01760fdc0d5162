import re

import pytest
from bodies import add_method, graph_of, jdk_classes, lifted, new_class, program_of
from graph_parser import parse_graph

from jarpress.ssa.checker import check_graph
from jarpress.ssa.printer import graph_text

DIVISION = """\
b0:
  v0 = parameter 0
  v1 = iconst 7
  v2 = idiv v1 v0 @12,30
  goto -> b1
  throws java/lang/ArithmeticException -> b2
  throws any -> b2
b1:
  v3 = phi b0:v2 b2:v1
  ireturn v3
b2:
  v4 = catch
  goto -> b1
"""


def test_text_survives_parsing_and_printing() -> None:
    graph = graph_of(DIVISION, "(I)I")
    assert graph_text(graph, with_lines=True) == DIVISION
    assert graph_text(graph) == DIVISION.replace(" @12,30", "")


def test_names_comments_and_the_order_of_predecessors_do_not_show() -> None:
    text = DIVISION.replace("v1", "seven").replace("b2", "failed").replace("ireturn v3", "ireturn v3  # done")
    graph = graph_of(text, "(I)I")
    join = graph.blocks[1]
    join.predecessors.reverse()
    join.phis[0].args.reverse()
    assert graph_text(graph, with_lines=True) == DIVISION


@pytest.mark.parametrize(
    "constant",
    [
        r'"a \"b\" # -> \n\ud83d\ude00\ud800"',
        '""',
        "long -9223372036854775808",
        "float 0.10000000149011612",
        "float 0x7fc00001",
        "double -0.0",
        "double -inf",
        "class [Ljava/lang/String;",
        'class "a b"',
        "proto (I)V",
        "handle 2 a/B.c:I",
        "handle 6 interface a/B.c()V",
        'dynamic x J handle 6 a/B.c()J [ int 3 "]" dynamic y I handle 6 a/B.d()I [ ] ]',
    ],
)
def test_constants(constant: str) -> None:
    text = f"b0:\n  v0 = ldc {constant}\n  return\n"
    assert graph_text(graph_of(text, "()V")) == text


@pytest.mark.parametrize("name", ["java/util/concurrent/ConcurrentHashMap", "java/util/stream/Collectors"])
def test_lifted_methods_are_sound_and_read_back(name: str) -> None:
    program = program_of({name: jdk_classes().read(name)})
    for method in program.methods():
        if method.encoded is not None:
            graph = lifted(program, method)
            text = graph_text(graph, with_lines=True)
            parsed = parse_graph(text, method)
            check_graph(parsed)
            assert graph_text(parsed, with_lines=True) == text
            for before, after in zip(graph.nodes(), parsed.nodes(), strict=True):
                assert (before.op, before.kind, before.number) == (after.op, after.kind, after.number)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("idiv", "divide", "line 4: there is no instruction divide"),
        ("iconst 7", "iload 7", "line 3: there is no instruction iload"),
        ("iconst 7", "iconst", "line 3: the line ends too early"),
        ("ireturn v3", "ireturn v9", "line 10: there is no value v9"),
        ("any -> b2", "any -> b9", "line 7: there is no block b9"),
        (" b2:v1", "", "line 9: a phi needs one value for each predecessor"),
        ("v4 =", "v1 =", "line 12: v1 is defined twice"),
        ("b0:\n", "", "line 1: expected the name of a block"),
    ],
)
def test_malformed_text_names_its_line(old: str, new: str, message: str) -> None:
    with pytest.raises(ValueError, match=re.escape(message)):
        parse_graph(DIVISION.replace(old, new), add_method(new_class(), "run", "(I)I"))
