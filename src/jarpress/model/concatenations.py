"""Call sites of StringConcatFactory."""

from typing import Final

from jarpress.model.refs import Dynamic, StringConstant

CONCATENATION: Final = "java/lang/invoke/StringConcatFactory"


def recipe_of(site: Dynamic) -> str | None:
    """Its text, if that has a \\1 for each operand and a \\2 for each further constant."""
    recipe = site.arguments[0] if site.arguments else None
    if site.bootstrap.member.owner != CONCATENATION or not isinstance(recipe, StringConstant):
        return None
    text = recipe.text
    return text if text.count("\1") == len(site.proto.kinds) and text.count("\2") == len(site.arguments) - 1 else None
