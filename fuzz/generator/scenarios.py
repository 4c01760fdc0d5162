"""Expanding the files in templates/: shapes that tempt one optimization and that chance would rarely build.

A template holds top-level classes, then `steps` and one line for each step. What makes the optimization wrong should
be optional, so that it sometimes fires. Class names must be unique among all templates.

    // text               a comment
    release 17            the oldest release that compiles the template
    let T = int # long    chooses once; `$T` stands for the choice
    elsewhere CLASS       puts the class that starts here in the other package, whose name is `$ELSEWHERE`
    30% LINE              keeps the line with that probability
    #(a # b # )#          chooses each time
    `int x:int y:long`    a random expression of the first type, which may read the variables after it
    `do x:int`            a random statement
    `const int`           a literal
    `mark`                a statement that shows that it ran
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from fuzz.generator.constants import constant
from fuzz.generator.declarations import PACKAGES, TOP_RANK, World
from fuzz.generator.expressions import expression
from fuzz.generator.scope import Scope, Variable
from fuzz.generator.statements import mark, simple_statement

_CLASS_START = re.compile(r"(elsewhere )?(?:[a-z-]+ +)*?(?:class|interface|enum|record) (\w+)")
_OPTIONAL = re.compile(r"\s*(\d+)% ")
_CHOICE = re.compile(r"#\((.*?)\)#")
_HOLE = re.compile(r"`(.*?)`")
_VARIABLE = re.compile(r"\$([A-Z]+)")
_NO_PACKAGE = ""  # a `let` may be used in both packages, so its holes see only public members


@dataclass
class Scenario:
    package: str
    classes: dict[str, list[str]] = field(default_factory=dict)  # lines by qualified name
    steps: list[str] = field(default_factory=list)


@cache
def template_names(release: int) -> tuple[str, ...]:
    """Those that compile for the release."""
    names = sorted(file.stem for file in Path(__file__).with_name("templates").glob("*.txt"))
    return tuple(name for name in names if release >= 17 or "release 17" not in _template_lines(name))


def expand(world: World, name: str) -> Scenario:
    dice = world.dice
    home, elsewhere = dice.sample(PACKAGES, 2)
    scenario = Scenario(home)
    choices = {"ELSEWHERE": elsewhere}
    package, target = home, scenario.steps
    for line in _template_lines(name):
        if optional := _OPTIONAL.match(line):
            if not dice.chance(int(optional[1]) / 100):
                continue
            line = " " + line[optional.end() :]
        line = _VARIABLE.sub(lambda match: choices[match[1]], line)
        line = _CHOICE.sub(lambda match: dice.choice(match[1].split("#")).strip(), line)
        if line.startswith("let "):
            variable, _, options = line.removeprefix("let ").partition(" = ")
            choices[variable] = _fill_holes(world, _NO_PACKAGE, dice.choice(options.split("#")).strip())
        elif line == "steps":
            package, target = home, scenario.steps
        elif not line.startswith("release "):
            if start := _CLASS_START.match(line):
                package = elsewhere if start[1] else home
                target = scenario.classes[f"{package}.{start[2]}"] = []
            if filled := _fill_holes(world, package, line.removeprefix("elsewhere ")).strip():
                target.append(filled)
    return scenario


@cache
def _template_lines(name: str) -> tuple[str, ...]:
    text = (Path(__file__).with_name("templates") / f"{name}.txt").read_text(encoding="utf-8")
    return tuple(line for line in text.splitlines() if not line.lstrip().startswith("//"))


def _fill_holes(world: World, package: str, line: str) -> str:
    return _HOLE.sub(lambda match: _fill(world, package, *match[1].split()), line)


def _fill(world: World, package: str, kind: str, *words: str) -> str:
    if kind == "const":
        return constant(world.dice, words[0])
    variables = tuple(Variable(name, of, is_capturable=False) for name, of in (word.split(":") for word in words))
    # The hierarchy never calls a scenario, so any rank terminates. Most holes call nothing, and stay foldable.
    scope = Scope(world, package, TOP_RANK - 1 if world.dice.chance(0.25) else 0, variables=variables)
    if kind == "mark":
        return mark(scope)
    return (
        simple_statement(scope) if kind == "do" else expression(scope, kind, world.dice.randint(0, 2) if words else 0)
    )
