"""`--new`: a small article to start from."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from jaxboundary.core.checks import InputError
from jaxboundary.site.mistakes import BUILT_IN
from jaxboundary.site.reading.front import read_text
from jaxboundary.site.reading.words import ENGLISH

STARTER = BUILT_IN / "starter"
CONFIG = "article.toml"


def write_starter(folder: Path, texts: Mapping[str, str]) -> Path:
    """Write it with these keys of the config set, replacing nothing, and return the config."""
    paths = filter(Path.is_file, sorted(STARTER.rglob("*")))
    files = {path.relative_to(STARTER).as_posix(): read_text(path) for path in paths}
    for key, text in texts.items():
        line = f"{key} = {json.dumps(text, ensure_ascii=False)}"
        files[CONFIG] = re.sub(f"(?m)^{key} = .*", line.replace("\\", r"\\"), files[CONFIG])
    if (lang := texts.get("lang", "en")).partition("-")[0] != "en":
        files[f"words/{lang}.toml"] = read_text(ENGLISH)
    for name in files:
        if (folder / name).exists():
            raise InputError(f"{folder / name}: already exists. Give --new another folder.")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("x", encoding="utf-8") as file:
            file.write(text)
    return folder / CONFIG
