"""The fonts that the reader is trained on, and others that are kept for measuring it.

`python -m bench.pictures.fonts FOLDER` unpacks Debian's packages of both there.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGES = {
    "train": "cabin cantarell comic-neue crosextra-carlito dejavu-core dejavu-extra firacode "
    "freefont-ttf inter jura lato league-spartan liberation mplus open-sans oxygen paratype play "
    "quicksand roboto-unhinted sil-andika urw-base35",
    "unseen": "adf-gillius b612 clear-sans crosextra-caladea hack karla manrope sil-charis tuffy",
}
ILLEGIBLE = ("thin", "hair", "extralight", "ultralight", "math")
SYMBOLS = ("d050", "z003", "symbol")


def families(folder: Path) -> list[list[str]]:
    """The font files of each package in the folder."""
    found = [
        [
            str(file)
            for file in sorted(package.rglob("*.[ot]tf"))
            if file.is_file() and not any(w in file.name.lower() for w in ILLEGIBLE + SYMBOLS)
        ]
        for package in sorted(folder.iterdir())
    ]
    return [files for files in found if files]


def unpack(folder: Path) -> None:
    for use, names in PACKAGES.items():
        (folder / use).mkdir(parents=True, exist_ok=True)
        for package in (f"fonts-{name}" for name in names.split()):
            with tempfile.TemporaryDirectory() as scratch:
                subprocess.run(["apt-get", "download", package], cwd=scratch, check=True)
                (archive,) = Path(scratch).iterdir()
                subprocess.run(["dpkg", "-x", archive, folder / use / package], check=True)


if __name__ == "__main__":
    unpack(Path(sys.argv[1]))
