"""Text from a provider whose strings are UTF-16, in which a character may come in two halves."""


def join_halves(text: str) -> str:
    """`text` with each surrogate pair as its character. A lone half stays."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def well_formed(text: str) -> str:
    """`text` as it can be encoded: pairs are joined, and a lone half becomes U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def split_open_half(text: str) -> tuple[str, str]:
    """`text` without a first half at its end, and that half."""
    return (text[:-1], text[-1]) if "\ud800" <= text[-1:] <= "\udbff" else (text, "")
