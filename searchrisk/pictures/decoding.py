"""A picture file's pixels."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from searchrisk.errors import InputError
from searchrisk.pictures.patches import Pixels

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
MOST_PIXELS = 36_000_000  # an 8K screen has 33 million


def decode_picture(data: bytes) -> Pixels:
    too_large = InputError(
        f"the picture has more than {MOST_PIXELS:,} pixels; crop it or scale it down",
        code="bad_picture",
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture: Image.Image = Image.open(io.BytesIO(data), formats=FORMATS)
        if picture.width * picture.height <= MOST_PIXELS:
            ImageOps.exif_transpose(picture, in_place=True)
            return np.asarray(picture.convert("RGB"))
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        cause = "not a picture: expected PNG, JPEG, WebP, GIF or BMP"
        raise InputError(cause, code="bad_picture") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"the picture is damaged: {error}", code="bad_picture") from None
    raise too_large
