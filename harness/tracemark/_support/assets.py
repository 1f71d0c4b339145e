"""Where the folders that ship with the package lie: in the wheel, or in a checkout."""

from pathlib import Path
from typing import Literal


def asset(folder: Literal["conformance", "fixtures", "browser-lab"]) -> Path:
    package = Path(__file__).parents[1]
    packaged = package / "packaged" / folder
    return packaged if packaged.is_dir() else package.parent.parent / folder
