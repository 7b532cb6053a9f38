"""The page's fonts, cut down to the characters that it uses."""

import io
import re
import string
from html import unescape
from importlib.metadata import distribution
from typing import NamedTuple

from markupsafe import Markup

from jaxboundary.site.cache import Cache
from jaxboundary.site.reading.maths import italic
from jaxboundary.site.writing.assets import Assets, data_url

SERIF_FILES = "font_source_serif_pro/files/SourceSerifPro-"
SANS_FILES = "font_source_sans_pro/files/SourceSansPro-"
LIVE_TEXT = string.printable + "ŷ₁₂₃²σηδ×−–→←½≈✓·…’"
"""What a script may write, though the page's own text lacks it."""
LIVE_OPENING = string.ascii_lowercase + string.digits + " .,%−₁₂"
LIVE_MATHS = "0123456789.,+−×()e≈="
MATHML = re.compile("<math.*?</math>", re.DOTALL)
FAMILY, POSTSCRIPT_NAME, ENGLISH = 1, 6, 0x409
NOTICES = (0, 13, 14)
"""The names that hold a font's copyright, its licence and the licence's address."""


class Face(NamedTuple):
    """A font file in a declared package, under the name that the stylesheets give it."""

    family: str
    package: str
    path: str
    style: str = "normal"
    weight: int = 400
    kerned: bool = False


SERIF = Face("Article Serif", "font-source-serif-pro", f"{SERIF_FILES}Regular.ttf", kerned=True)
ITALIC = SERIF._replace(path=f"{SERIF_FILES}It.ttf", style="italic")
SANS = Face("Article Sans", "font-source-sans-pro", f"{SANS_FILES}Regular.ttf")
BOLD = SANS._replace(path=f"{SANS_FILES}Semibold.ttf", weight=600)
# Chromium needs a font with a MATH table to lay maths out.
MATHS = Face("Article Math", "ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf")


def font_faces(
    opening: str, rest: str, assets: Assets, cache: Cache
) -> dict[str, list[tuple[Face, str]]]:
    """Faces and their addresses, for a page of this HTML.

    Those under "first" are part of the page and hold only the opening's characters. Those under
    "later" are files with every character of the page, which load after the first screen.
    """

    def cut(face: Face, text: str) -> bytes:
        characters = "".join(sorted(set(text)))
        return cache.remember(("font", face, characters), lambda: _subset(face, characters))

    first = dict.fromkeys([SERIF, SANS], _text_of(opening) + LIVE_OPENING)
    for face, tags in {BOLD: "b|strong", ITALIC: "em|dfn"}.items():
        marked = re.findall(rf"<(?:{tags})\b.*?</(?:{tags})>", opening, re.DOTALL)
        first[face] = _text_of("".join(marked)) + "1"  # A font cannot be empty.
    text = unescape(MATHML.sub("", opening + rest))  # A script may show an attribute's text.
    maths = _text_of("".join(MATHML.findall(opening + rest)))
    later = dict.fromkeys([SERIF, ITALIC, SANS, BOLD], text + LIVE_TEXT)
    later[MATHS] = maths + italic(maths) + LIVE_MATHS
    return {
        "first": [(face, data_url("font.woff2", cut(face, first[face]))) for face in first],
        "later": [(face, assets.add("font.woff2", cut(face, later[face]))) for face in later],
    }


def _text_of(html: str) -> str:
    return Markup(html).striptags()


def _subset(face: Face, characters: str) -> bytes:
    from fontTools import subset  # Slow to import, and a cached build never needs it.

    features = ["kern"] if face.kerned else []
    options = subset.Options(flavor="woff2", layout_features=features, hinting=False)
    options.drop_tables += ["FFTM", "meta", "GSUB", *([] if face.kerned else ["GPOS", "GDEF"])]
    path = distribution(face.package).locate_file(face.path)
    with subset.load_font(str(path), options) as font, io.BytesIO() as file:
        names = font["name"]
        del font["name"]  # Or the subsetter searches every other table for the names in use.
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=characters)
        subsetter.subset(font)
        font["name"] = names
        names.names = [n for n in names.names if n.nameID in NOTICES and n.langID == ENGLISH]
        # The licence reserves a font's own name for the whole font.
        unique = f"{face.family}-{face.style}-{face.weight}".replace(" ", "")
        for name_id, name in [(FAMILY, face.family), (POSTSCRIPT_NAME, unique)]:
            names.setName(name, name_id, 3, 1, ENGLISH)
        subset.save_font(font, file, options)
        return file.getvalue()
