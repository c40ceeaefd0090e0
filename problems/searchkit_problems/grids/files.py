"""Read a grid from a file of any kind."""

import re
import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from searchkit import InputError
from searchkit.toolkit import located, read_text, require
from searchkit_problems.grids import costs, text
from searchkit_problems.grids.grid import ROOT_TWO, Grid
from searchkit_problems.grids.terrain import Rules

LARGEST_FILE = 2_000_000_000
IMAGES = (
    ".bmp",
    ".gif",
    ".jpeg",
    ".jpg",
    ".pbm",
    ".pgm",
    ".png",
    ".ppm",
    ".tif",
    ".tiff",
    ".webp",
)
_SEPARATED = re.compile(r"[\d#][,;\t|] *[\d#.a-z\"]|\d +[\di]", re.IGNORECASE)


def read(
    path: str | PathLike[str],
    moves: int | None = None,
    *,
    corners: str = "avoid",
    diagonal_cost: float = ROOT_TWO,
    zero: str | None = None,
) -> Grid:
    """A Moving AI map, a text map, a sheet of costs, or an image in which dark is a wall.

    A Moving AI map has 8 moves by default, and the others have 4. See `Grid.from_rows`.
    """
    suffix, usual_moves = Path(path).suffix.lower(), 4
    content = "" if suffix in IMAGES else read_text(path, LARGEST_FILE)
    with located(str(path)):
        if suffix in IMAGES:
            drawn = text.Drawn(costs.from_mask(_light_pixels(path)))
        elif text.is_moving_ai(content):
            drawn, usual_moves = text.parse_moving_ai(content), 8
        elif suffix in (".csv", ".tsv") or len(_SEPARATED.findall(content[:4096])) > 1:
            drawn = text.parse_sheet(content, zero)
        else:
            drawn = text.parse_letters(text.numbered(content), zero)
    return Grid._of(
        drawn, Rules.of(usual_moves if moves is None else moves, corners, diagonal_cost)
    )


def _light_pixels(path: str | PathLike[str]) -> Any:
    """Where an image, laid on white, is at least half as bright as white."""
    images, operations = (require(f"PIL.{name}", "an image") for name in ("Image", "ImageOps"))
    try:
        with warnings.catch_warnings(action="ignore"), images.open(path) as file:
            costs.check_size(file.height, file.width)
            image = operations.exif_transpose(file)
    except images.DecompressionBombError:
        raise InputError(f"the image is over the limit of {costs.MOST_CELLS:,} cells") from None
    except (images.UnidentifiedImageError, SyntaxError, ValueError) as error:
        raise InputError(
            error if isinstance(error, InputError) else "not a readable image"
        ) from None
    if image.mode.startswith("I"):
        return np.asarray(image) >= 2**15
    if image.has_transparency_data:
        image = images.alpha_composite(
            images.new("RGBA", image.size, "white"), image.convert("RGBA")
        )
    return np.asarray(image.convert("L")) >= 128
