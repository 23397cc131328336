"""Real pathways, painted and drawn. `python -m benchmarks.pathways` takes the whole collection."""

import random
import zipfile
from pathlib import Path

import pytest

from benchmarks.pathways import COLLECTION, lost_text, painted

pytestmark = pytest.mark.filterwarnings("ignore::cyplugin.FigureWarning")


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("seed", range(8))
def test_a_pathway_loses_no_text(seed):
    with zipfile.ZipFile(COLLECTION) as archive:
        path = Path(archive.extract(random.Random(seed).choice(archive.namelist())))
    assert lost_text(path, painted(path)) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [("example-v2021.gpml", "Oxidative Phosphorylation"), ("hsa04110.xml", "Cell cycle")],
)
def test_gpml_2021_and_kgml_are_drawn(shared, name, text):
    assert f">{text}<".encode() in painted(shared / "data/pathways" / name)
