"""How a step from one node to another is written: drawn for a reader, and in ASCII for programs."""

ARROWS = {1: "→", -1: "⊣", 0: "\u2013◆", None: "\u2013"}
"""How a step is written for a reader, by its sign, as the legend draws it. None is undirected."""
UNDIRECTED = 2
PLAIN_ARROWS = {1: " -> ", -1: " -| ", 0: " -? ", UNDIRECTED: " -- "}
"""The same in a table."""


def with_drawn_arrows(text: str) -> str:
    """Turn the arrows of a table or a summary into those for a reader.

    >>> with_drawn_arrows("ATM -> TP53 -| MYC")
    'ATM → TP53 ⊣ MYC'
    """
    for sign, plain in PLAIN_ARROWS.items():
        text = text.replace(plain, f" {ARROWS.get(sign, ARROWS[None])} ")
    return text
