"""Whether the sizes in a message for the user are true, however it is worded."""

import re
from collections.abc import Collection

_SIZE = re.compile(r"(?P<figure>[\d.,]*\d(?:e[+-]\d+)?|NaN|Infinity)\s*(?P<prefix>[MG])i?B\b")
_UNITS = {"M": (10**6, 2**20), "G": (10**9, 2**30)}


def states_only(text: str, sizes: Collection[float]) -> bool:
    """Whether each size in MB or GB is one of `sizes`, in bytes, rounded to the digits shown."""
    for stated in _SIZE.finditer(text):
        figure = stated["figure"].replace(",", "").lstrip(".")
        # The 1e-9 is for a size that lies just halfway.
        leeway = 0.5 / 10 ** len(figure.partition(".")[2]) + 1e-9
        true = (size / unit for size in sizes for unit in _UNITS[stated["prefix"]])
        if figure.count(".") > 1 or not any(abs(one - float(figure)) <= leeway for one in true):
            return False
    return True
