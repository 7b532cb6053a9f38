"""The page's fonts, cut down to the characters that it uses."""

import base64
import io
import re
import string
from html import unescape
from importlib.metadata import distribution
from typing import NamedTuple

from jaxboundary.site.reading.maths import italic

SERIF = "font_source_serif_pro/files/SourceSerifPro-"
SANS = "font_source_sans_pro/files/SourceSansPro-"
LIVE_TEXT = string.ascii_letters + string.digits + string.punctuation + " ŷ₁₂₃²σηδ×−–→←½≈✓·…’"
"""What a script may write, though the page's own text lacks it."""
LIVE_MATHS = "0123456789.,+−×()e≈="
COPYRIGHT, FAMILY, POSTSCRIPT_NAME, LICENCE, LICENCE_URL = 0, 1, 6, 13, 14


class Face(NamedTuple):
    """A font file in a declared package, under the name that the stylesheets give it."""

    family: str
    package: str
    path: str
    style: str = "normal"
    weight: int = 400
    kerned: bool = False


TEXT_FACES = (
    Face("Article Serif", "font-source-serif-pro", f"{SERIF}Regular.ttf", kerned=True),
    Face("Article Serif", "font-source-serif-pro", f"{SERIF}It.ttf", style="italic"),
    Face("Article Sans", "font-source-sans-pro", f"{SANS}Regular.ttf"),
    Face("Article Sans", "font-source-sans-pro", f"{SANS}Semibold.ttf", weight=600),
)
# Chromium needs a font with a MATH table to lay maths out.
MATHS_FACE = Face("Article Math", "ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf")


def characters_of(html: str) -> tuple[str, str]:
    """The characters that `html` needs for its text, and for its formulas."""
    formula = re.compile("<math.*?</math>", re.DOTALL)
    maths = unescape(re.sub("<[^>]+>", "", "".join(formula.findall(html))))
    text = unescape(formula.sub("", html))
    return _each_once(text + LIVE_TEXT), _each_once(maths + italic(maths) + LIVE_MATHS)


def font_faces(text: str, maths: str) -> list[dict[str, str | int]]:
    """The family, style, weight and data URL of each face, with just these characters."""
    return [
        {"family": face.family, "style": face.style, "weight": face.weight}
        | {"url": f"data:font/woff2;base64,{base64.b64encode(_subset(face, needed)).decode()}"}
        for face, needed in [*((face, text) for face in TEXT_FACES), (MATHS_FACE, maths)]
    ]


def _subset(face: Face, characters: str) -> bytes:
    from fontTools import subset  # Slow to import, and a cached build never needs it.

    features = ["kern"] if face.kerned else []
    options = subset.Options(flavor="woff2", layout_features=features, hinting=False)
    options.name_IDs = [COPYRIGHT, LICENCE, LICENCE_URL]
    options.drop_tables += ["FFTM", "meta", "GSUB", *([] if face.kerned else ["GPOS", "GDEF"])]
    path = distribution(face.package).locate_file(face.path)
    with subset.load_font(str(path), options) as font, io.BytesIO() as file:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=characters)
        subsetter.subset(font)
        # The licence reserves a font's own name for the whole font.
        unique = f"{face.family}-{face.style}-{face.weight}".replace(" ", "")
        for name_id, name in [(FAMILY, face.family), (POSTSCRIPT_NAME, unique)]:
            font["name"].setName(name, name_id, 3, 1, 0x409)
        subset.save_font(font, file, options)
        return file.getvalue()


def _each_once(characters: str) -> str:
    return "".join(sorted(set(characters)))
