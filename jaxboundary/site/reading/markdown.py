"""Turns a Markdown section into a Jinja template, with each tag and formula on its own line still.

Markdown is read before any variable is filled in, so the names in a user's data stay text.
"""

import re
from functools import lru_cache, reduce

from markdown_it import MarkdownIt

TEXT = r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""
# A tag may hold quoted braces, and tables within tables. Any other is left for Jinja to refuse.
INSIDE = reduce(lambda inner, _: rf"""(?:{TEXT}|\{{{inner}\}}|[^{{}}"'])*+""", range(5), "")
TAG = rf"\{{\{{{INSIDE}\}}\}}|\{{%{INSIDE}\}}|\{{\#.*?\#\}}|\{{\{{.*?\}}\}}|\{{%.*?%\}}|\{{[{{%\#]"
RAW = r"\{%-?\s*raw\s*-?%\}(?P<raw>.*?)\{%-?\s*endraw\s*-?%\}"
CODE = r"^[ ]*(?P<fence>```+|~~~+).*?^[ ]*(?P=fence)|(?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks)"
CODE_SLASH = r"\\(?=[(\[])"
# Dollars follow Pandoc's rule, so that "$5 or $10" is money.
MATHS = r"""\\\((?P<inline>.+?)\\\) | \\\[(?P<displayed>.+?)\\\] | \$\$(?P<dollars>.+?)\$\$
    | \$(?![\s$]|\{\{)(?P<dollar>(?:\\.|(?!\n\n)[^$\\])+?)(?<!\s)\$(?!\d)"""
FLAGS = re.DOTALL | re.MULTILINE | re.VERBOSE
SPECIAL = re.compile(
    rf"""\\[$\\`] | {RAW} | (?P<tag>{TAG})
    | (?P<code>{CODE}|<(?P<element>pre|code|script|style)\b.*?</(?P=element)>) | {MATHS}""",
    FLAGS,
)
FORMULA = re.compile(rf"\\\$ | {MATHS}", FLAGS)
STRING = re.compile(TEXT, re.DOTALL)
STANDS_ALONE = re.compile(r"\{%|\{#|\{\{-?\s*(?:figure|super|ui\.\w+(?<!case)(?<!term))\(")
# Markdown leaves these letters alone in text, in code and in a link's address.
KEPT = re.compile(r"<!--JAXKEPT(\d+)X-->|JAXKEPT(\d+)X")
SECTIONS = MarkdownIt("commonmark", {"xhtmlOut": False}).enable(["table", "strikethrough"])
SECTIONS.disable("code")  # So that prose may be indented under a tag.
PHRASES = MarkdownIt("commonmark", {"html": False}).disable("image")


@lru_cache(maxsize=256)
def as_template(text: str) -> str:
    """A template with the blocks `title` and `body`, unless the text extends one or has its own."""
    kept: list[tuple[int, str]] = []

    def keep(start: int, piece: str, alone: bool = False) -> str:
        kept.append((text.count("\n", 0, start), piece))
        mark = f"JAXKEPT{len(kept) - 1}X"
        return f"<!--{mark}-->" if alone else mark

    def hide(found: re.Match[str]) -> str:
        piece, start = found[0], found.start()
        before, after = text[:start].rpartition("\n")[2], text[found.end() :].partition("\n")[0]
        alone = not (before + after).strip()
        if found["tag"]:
            return keep(start, _with_raw_maths(piece), alone and bool(STANDS_ALONE.match(piece)))
        if found["raw"] is not None:
            return as_written(start, found["raw"])
        if found["element"]:
            plain = found["element"] in ("pre", "code")
            piece = re.sub(CODE_SLASH, _literal("\\"), piece) if plain else piece
            return keep(start, piece, alone and found["element"] != "code")
        if found["code"]:
            return re.sub(
                f"{RAW}|{TAG}|{CODE_SLASH}", lambda tag: in_code(start, tag), piece, flags=re.S
            )
        return keep(start, tex, alone and tex[1] == "[") if (tex := _as_tex(found)) else piece

    def as_written(start: int, raw: str) -> str:
        return re.sub(r"[{\\$]", lambda sign: keep(start, _literal(sign[0])), raw)

    def in_code(start: int, tag: re.Match[str]) -> str:
        if tag["raw"] is not None:
            return as_written(start, tag["raw"])
        return keep(start + tag.start(), _literal(tag[0]) if tag[0] == "\\" else tag[0])

    html = SECTIONS.render(SPECIAL.sub(hide, text))
    if not any(re.match(r"\{%-?\s*(extends|block)\b", piece) for _, piece in kept):
        html = _with_blocks(html)
    return _restore(html, kept)


def inline_html(text: str) -> str:
    r"""A caption's Markdown as HTML, with its maths between \( and \)."""
    formulas: list[str] = []

    def hide(found: re.Match[str]) -> str:
        formulas.append(_as_tex(found) or "$")
        return f"JAXKEPT{len(formulas) - 1}X"

    html: str = PHRASES.renderInline(FORMULA.sub(hide, text))
    return KEPT.sub(lambda mark: formulas[int(mark[2])], html)


def _as_tex(found: re.Match[str]) -> str | None:
    if inline := found["inline"] or found["dollar"]:
        return rf"\({inline}\)"
    displayed = found["displayed"] or found["dollars"]
    return displayed and rf"\[{displayed}\]"


def _with_raw_maths(tag: str) -> str:
    r"""In the maths of a caption, \frac is TeX, and not a form feed followed by "rac"."""

    def in_string(string: re.Match[str]) -> str:
        return FORMULA.sub(lambda formula: formula[0].replace("\\", r"\x5c"), string[0])

    return STRING.sub(in_string, tag)


def _literal(character: str) -> str:
    return f"&#{ord(character)};"


def _with_blocks(html: str) -> str:
    above = r"(?:<!--JAXKEPT\d+X-->\s*)*"
    found = re.match(rf"({above})<h([12])>(.*?)</h\2>", html, re.DOTALL)
    if not found:
        return f"{{% block body %}}{html}{{% endblock %}}"
    title = f"{found[1]}<h2>{{% block title %}}{found[3]}{{% endblock %}}</h2>"
    return f"{title}{{% block body %}}{html[found.end() :]}{{% endblock %}}"


def _restore(html: str, kept: list[tuple[int, str]]) -> str:
    """Markdown's own line breaks become expressions, and comments pad each piece to its line."""
    line = 0

    def put_back(mark: re.Match[str]) -> str:
        nonlocal line
        wanted, piece = kept[int(mark[1] or mark[2])]
        gap = max(wanted - line, 0)
        line += gap + piece.count("\n")
        return "{#" + "\n" * gap + "#}" + piece if gap else piece

    return KEPT.sub(put_back, html.replace("\n", r'{{ "\n" }}'))
