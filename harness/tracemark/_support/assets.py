"""Where the folders that ship with the package lie: in the wheel, or in a checkout."""

from pathlib import Path
from typing import Literal


def asset(folder: Literal["conformance", "fixtures", "browser-lab"]) -> Path:
    """The packaged copy of `folder` if there is one, or else the checkout's."""
    package = Path(__file__).parents[1]
    packaged = package / "packaged" / folder
    return packaged if packaged.is_dir() else package.parent.parent / folder
