"""Read the TOML files that are installed beside the code."""

import tomllib
from importlib.resources import files
from typing import Any


def packaged_toml(package: str, name: str) -> dict[str, Any]:
    """Parse the file called `name` in a `package`, which is given by its dotted name."""
    return tomllib.loads(files(package).joinpath(name).read_text(encoding="utf-8"))
