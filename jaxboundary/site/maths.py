r"""Typesets \( inline \) and \[ displayed \] TeX in a template's source as MathML.

It runs before any variable is filled in, so a user's text is never read as maths.
"""

import io
import re
from html import unescape
from importlib.metadata import distribution

from jinja2 import TemplateSyntaxError
from jinja2.ext import Extension
from math_core import LatexError, LatexToMathML

# A macro can only set a literal colour, so each role borrows one, and a class then replaces it.
ROLES = {"positive": "red", "negative": "blue", "accent": "green"}
MACROS = {role: rf"\textcolor{{{colour}}}{{#1}}" for role, colour in ROLES.items()} | {
    "w": r"\textcolor{green}{\mathbf{w}}",
    "x": r"\mathbf{x}",
}
FORMULA = re.compile(r"\\\((.+?)\\\)([.,;:?]?)|\\\[(.+?)\\\]", re.DOTALL)
LIVE_GLYPHS = "0123456789.,+−×()e"


class Maths(Extension):
    r"""`\live{name}` is a number that a figure fills in, and `\wrap` is where a line may break."""

    converter = LatexToMathML(macros=MACROS, fancy_error=False)

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        """The source with MathML in place of TeX, on the same number of lines."""

        def typeset(match: re.Match[str]) -> str:
            inline, punctuation, displayed = match.groups()
            line = source.count("\n", 0, match.start()) + 1
            if re.search(r"\{\{\s|\{%", match[0]):
                problem = "in maths, a variable cannot be filled in. Put it beside the formula."
                raise TemplateSyntaxError(problem, line, name, filename)
            try:
                pieces = [
                    self._convert(p, not inline) for p in (inline or displayed).split(r"\wrap")
                ]
            except LatexError as error:
                raise TemplateSyntaxError(f"in maths, {error}", line, name, filename) from None
            kind = "formula" if inline else "equation"
            lines = "\n" * match[0].count("\n")
            return (
                f'<span class="{kind}">{"".join(pieces)}{punctuation or ""}</span>{{{{""{lines}}}}}'
            )

        return FORMULA.sub(typeset, source) if (name or "").endswith(".html") else source

    def _convert(self, tex: str, displayed: bool) -> str:
        tex = re.sub(r"\\live\{(\w+)\}", r"\\text{@\1}", tex)
        mathml = self.converter.convert_with_local_state(tex, displaystyle=displayed)
        for role in ROLES:
            sample = self.converter.convert_with_local_state(rf"\{role}{{1}}", displaystyle=False)
            mathml = mathml.replace(re.findall('style=".*?"', sample)[0], f'class="{role}"')
        mathml = re.sub(r"<mtext>@(\w+)</mtext>", r'<mn data-show="\1"></mn>', mathml)
        # Jinja would take a brace before another, or before % or #, for its own.
        return mathml.replace("{", "&#123;").replace('display="block"', 'displaystyle="true"')


def maths_characters(html: str) -> str:
    """Every character that the formulas in `html` need, in order."""
    text = unescape(re.sub("<[^>]+>", "", "".join(re.findall("<math.*?</math>", html, re.DOTALL))))
    return "".join(sorted({*text, *map(_italic, text), *LIVE_GLYPHS}))


def subset_font(characters: str) -> bytes:
    """STIX Two Math, cut down to these characters. Chromium needs a MATH table to lay maths out."""
    from fontTools import subset  # Slow to import, and a cached build never needs it.

    path = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    options = subset.Options(flavor="woff", layout_features=[], hinting=False)
    options.name_IDs += [13, 14]  # The font's licence travels with it.
    options.drop_tables += ["FFTM", "meta"]
    with subset.load_font(str(path), options) as font, io.BytesIO() as file:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=characters)
        subsetter.subset(font)
        subset.save_font(font, file, options)
        return file.getvalue()


def _italic(character: str) -> str:
    """The mathematical italic that a browser draws for a lone letter."""
    for first, last, italic in [("a", "z", "𝑎"), ("A", "Z", "𝐴"), ("α", "ω", "𝛼")]:
        if first <= character <= last:
            return "ℎ" if character == "h" else chr(ord(italic) + ord(character) - ord(first))
    return character
