"""docs/proguard.md ends with an index made from the option table. Run this file to regenerate it."""

from pathlib import Path

from jarpress.rules.options import SECTIONS, Treatment

PAGE = Path(__file__).parents[2] / "docs" / "proguard.md"
MARKER = "<!-- The rest is generated: python tests/builds/test_proguard_page.py -->\n"
FATES = {
    Treatment.HONOUR: "Applies it",
    Treatment.IGNORE: "Accepts it, without effect",
    Treatment.WARN: "Warns, and goes on",
    Treatment.REFUSE: "Stops with an error",
}


def current_page() -> str:
    rows = [
        f"| `{name}` | [{FATES[option.treatment]}](rules.md#{title.lower().replace(' ', '-')}) |\n"
        for title, options in SECTIONS.items()
        for option in options
        for name in (option.name, *option.aliases)
    ]
    introduction = PAGE.read_text("utf-8").partition(MARKER)[0]
    return "".join([introduction, MARKER, "\n| Option | What jarpress does |\n| --- | --- |\n", *sorted(rows)])


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == current_page()


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
