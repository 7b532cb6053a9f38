"""The page's fonts, cut down to the characters that it uses."""

import io
import re
import string
from html import unescape
from importlib.metadata import distribution
from typing import NamedTuple

from jaxboundary.site.cache import Cache
from jaxboundary.site.reading.maths import italic
from jaxboundary.site.writing.assets import Assets, data_url

SERIF = "font_source_serif_pro/files/SourceSerifPro-"
SANS = "font_source_sans_pro/files/SourceSansPro-"
LIVE_TEXT = string.ascii_letters + string.digits + string.punctuation + " ŷ₁₂₃²σηδ×−–→←½≈✓·…’"
"""What a script may write, though the page's own text lacks it."""
LIVE_MATHS = "0123456789.,+−×()e≈="
MATHML = re.compile("<math.*?</math>", re.DOTALL)
COPYRIGHT, FAMILY, POSTSCRIPT_NAME, LICENCE, LICENCE_URL = 0, 1, 6, 13, 14


class Face(NamedTuple):
    """A font file in a declared package, under the name that the stylesheets give it."""

    family: str
    package: str
    path: str
    style: str = "normal"
    weight: int = 400
    kerned: bool = False
    later: bool = False
    """Whether it is a file that loads after the first screen, rather than part of the page."""


TEXT_FACES = (
    Face("Article Serif", "font-source-serif-pro", f"{SERIF}Regular.ttf", kerned=True),
    Face("Article Serif", "font-source-serif-pro", f"{SERIF}It.ttf", style="italic", later=True),
    Face("Article Sans", "font-source-sans-pro", f"{SANS}Regular.ttf"),
    Face("Article Sans", "font-source-sans-pro", f"{SANS}Semibold.ttf", weight=600),
)
# Chromium needs a font with a MATH table to lay maths out.
MATHS_FACE = Face("Article Math", "ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf", later=True)


def font_faces(html: str, assets: Assets, cache: Cache) -> list[tuple[Face, str]]:
    """Each face and its address, with just the characters that `html` needs."""
    maths = unescape(re.sub("<[^>]+>", "", "".join(MATHML.findall(html))))
    needed = dict.fromkeys(TEXT_FACES, unescape(MATHML.sub("", html)) + LIVE_TEXT)
    needed[MATHS_FACE] = maths + italic(maths) + LIVE_MATHS

    def address(face: Face) -> str:
        characters = "".join(sorted(set(needed[face])))
        font = cache.remember(("font", face, characters), lambda: _subset(face, characters))
        return (assets.add if face.later else data_url)("font.woff2", font)

    return [(face, address(face)) for face in needed]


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
