"""A tree of JSON values and arrays as one .npz file, without pickle.

The entry `jaxboundary` is the JSON. Arrays of one type share one flat entry, and the JSON gives
each as [entry, offset, shape], so ten thousand runs are still a handful of entries.
"""

import json
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from jaxboundary.core.checks import InputError
from jaxboundary.core.limits import MOST_BYTES
from jaxboundary.experiments.files import PathLike, replacing

HEADER = "jaxboundary"
MOST_FILE_BYTES = 2 * MOST_BYTES
"""A sweep at its limit, in float64."""
DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
)
Json = dict[str, Any]


def write_archive(path: PathLike, header: Json) -> None:
    """Write `header`, whose leaves may be arrays."""
    parts: dict[str, list[NDArray[Any]]] = defaultdict(list)
    sizes: dict[str, int] = defaultdict(int)

    def pool(value: Any) -> Json:
        array = np.asarray(value)
        name = array.dtype.name
        parts[name].append(array)
        sizes[name] += array.size
        return {"array": [name, sizes[name] - array.size, array.shape]}

    text = json.dumps(header, default=pool)
    entries: Json = {name: np.concatenate(arrays, axis=None) for name, arrays in parts.items()}
    entries[HEADER] = np.frombuffer(text.encode(), np.uint8)
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, **entries)


@contextmanager
def reading_archive(path: PathLike, newest: int) -> Iterator[Json]:
    """What was written, if its format is no newer. Damage that the block meets is explained."""
    with Path(path).open("rb") as file:
        try:
            yield _read(file, newest)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except DAMAGE as error:
            raise InputError(
                f"{path}: is truncated, damaged or not a jaxboundary file ({error})."
            ) from error


def _read(file: BinaryIO, newest: int) -> Json:
    with np.lib.npyio.NpzFile(file) as archive:
        if HEADER not in archive:
            raise InputError("is an archive that jaxboundary did not save.")
        _check_sizes(archive.zip)  # type: ignore[arg-type]
        text = archive[HEADER].tobytes()
        if (version := json.loads(text)["format"]) > newest:
            raise InputError(
                f"has format {version}, but this jaxboundary reads up to {newest}. "
                "Upgrade jaxboundary."
            )
        entries = dict(archive)

    def array(node: Json) -> Any:
        if "array" not in node:
            return node
        name, offset, shape = node["array"]
        return entries[name][offset : offset + math.prod(shape)].reshape(shape)

    header: Json = json.loads(text, object_hook=array)
    return header


def _check_sizes(archive: ZipFile) -> None:
    """NumPy allocates what an entry declares before it reads any of it."""
    total = 0
    for entry in archive.infolist():
        with archive.open(entry) as file:
            np.lib.format.read_magic(file)
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        declared = math.prod(shape) * dtype.itemsize
        if (total := total + max(declared, entry.file_size)) > MOST_FILE_BYTES:
            raise InputError(
                f"declares {total / 1e9:,.0f} GB, over the limit of {MOST_FILE_BYTES // 10**9} GB."
            )
        if declared > entry.file_size:
            raise ValueError(f"{entry.filename} holds less than it declares")
