r"""Typesets \( inline \) and \[ displayed \] TeX in a template's source as MathML.

It runs before any variable is filled in, so a user's text is never read as maths.
"""

import re
import unicodedata

from jinja2 import TemplateSyntaxError
from jinja2.ext import Extension
from math_core import LatexError, LatexToMathML

# A macro can only set a literal colour, so each role borrows one, and a class then replaces it.
TERMS = {"positive": "red", "negative": "blue", "accent": "green", "test": "JungleGreen"}
CLASS_STAND_INS = (
    "Apricot", "Bittersweet", "CadetBlue", "Dandelion", "Emerald",
    "Fuchsia", "Goldenrod", "Mahogany", "Periwinkle", "Rhodamine",
)  # fmt: skip
ROLES = TERMS | {f"class-{index}": colour for index, colour in enumerate(CLASS_STAND_INS)}
MACROS = {role: rf"\textcolor{{{colour}}}{{#1}}" for role, colour in TERMS.items()} | {
    "w": r"\accent{\mathbf{w}}",
    "x": r"\mathbf{x}",
}
HAT = re.compile('<mover accent="true"><mi>(.)</mi><mo stretchy="false">ˆ</mo></mover>')
PRIME = re.compile("<msup>(<mi>.</mi>)(<mo[^>]*>′</mo>)</msup>")
"""The font's prime is raised already, so as a superscript it would be raised twice."""
SHORT_LETTERS = "acegmnopqrsuvwxyzαγεηκμνπρστχω"
FORMULA = re.compile(r"\\\((.+?)\\\)([.,;:?]?)|\\\[(.+?)\\\]", re.DOTALL)
CONVERTER = LatexToMathML(macros=MACROS, fancy_error=False)
ROLE_STYLES = {
    style: role
    for role, colour in ROLES.items()
    for style in re.findall(
        'style=".*?"',
        CONVERTER.convert_with_local_state(rf"\textcolor{{{colour}}}{{1}}", displaystyle=False),
    )
}


class Maths(Extension):
    r"""`\live{name}` is a number that a figure fills in, and `\wrap` is where a line may break."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        """The source with MathML in place of TeX, on the same number of lines."""

        def typeset(match: re.Match[str]) -> str:
            inline, punctuation, displayed = match.groups()
            line = source.count("\n", 0, match.start()) + 1
            if re.search(r"\{\{\s|\{%", match[0]):
                problem = "in maths, a variable cannot be filled in. Put it beside the formula."
                raise TemplateSyntaxError(problem, line, name, filename)
            try:
                pieces = [_mathml(tex, not inline) for tex in (inline or displayed).split(r"\wrap")]
            except LatexError as error:
                problem = "in maths, " + re.sub(r"^\d+: ", "", str(error))
                raise TemplateSyntaxError(problem, line, name, filename) from None
            kind = "formula" if inline else "equation"
            lines = "\n" * match[0].count("\n")
            return (
                f'<span class="{kind}">{"".join(pieces)}{punctuation or ""}</span>{{{{""{lines}}}}}'
            )

        return FORMULA.sub(typeset, source) if (name or "").endswith(".html") else source


def _mathml(tex: str, displayed: bool) -> str:
    tex = re.sub(r"\\live\{(\w+)\}", r"\\text{@\1}", tex)
    tex = re.sub(r"\\class\{(\d)\}", lambda m: rf"\textcolor{{{ROLES[f'class-{m[1]}']}}}", tex)
    mathml = CONVERTER.convert_with_local_state(tex, displaystyle=displayed)
    for style, role in ROLE_STYLES.items():
        mathml = mathml.replace(style, f'class="{role}"')
    mathml = PRIME.sub(r"<mrow>\1\2</mrow>", HAT.sub(_with_hat, mathml))
    mathml = re.sub(r"<mtext>@(\w+)</mtext>", r'<mn data-show="\1"></mn>', mathml)
    # Jinja would take a brace before another, or before % or #, for its own.
    return mathml.replace("{", "&#123;").replace('display="block"', 'displaystyle="true"')


def _with_hat(match: re.Match[str]) -> str:
    """WebKit floats an accent far above a short letter, but places a combining one well."""
    letter = match[1]
    if unicodedata.normalize("NFKC", letter) not in SHORT_LETTERS:
        return match[0]
    # Without the row, Firefox spaces these two characters as the name of a function.
    return f"<mrow><mi>{italic(letter)}\N{COMBINING CIRCUMFLEX ACCENT}</mi></mrow>"


def italic(characters: str) -> str:
    """The mathematical italics that a browser draws for lone letters."""
    italics = dict(zip(map(ord, "h∂∇ϵϑϰϕϱϖ"), "ℎ𝜕𝛻𝜖𝜗𝜘𝜙𝜚𝜛", strict=True))
    for first, last, slanted in [("a", "z", "𝑎"), ("A", "Z", "𝐴"), ("α", "ω", "𝛼")]:
        for offset in range(ord(last) - ord(first) + 1):
            italics.setdefault(ord(first) + offset, chr(ord(slanted) + offset))
    return characters.translate(italics)
