"""Placing windows, against the rule written out one residue at a time."""

import numpy as np
import pytest

from engine import alignment
from engine.base import TooManyPairsError

GAP = "_" * 7


def by_definition(window, protein):
    padded, like = GAP + protein + GAP, "ST" if window[7] in "ST" else window[7]
    scores = [
        (sum(map(str.__eq__, window, padded[k : k + 15])), k + 1)
        for k, residue in enumerate(protein)
        if residue in like
    ]
    (best, position), (second, _) = sorted([*scores, (0, 0), (0, 0)], reverse=True)[:2]
    return position if best >= 10 and best - second >= 2 else 0


def place(windows, proteins, targets, **limit):
    residues = np.frombuffer(GAP.join(["", *proteins, ""]).encode(), np.uint8)
    stops = np.cumsum([len(protein) + 7 for protein in proteins])
    spans = np.column_stack([stops - list(map(len, proteins)), stops])[targets]
    codes = np.frombuffer("".join(windows).encode(), np.uint8).reshape(-1, 15)
    return alignment.place_windows(codes, residues, spans, **limit).tolist()


@pytest.mark.parametrize("block", [20, 500_000])
def test_windows_are_placed_as_the_definition_says(block, monkeypatch):
    monkeypatch.setattr(alignment, "_BLOCK", block)
    rng, letters = np.random.default_rng(0), list("STYKAG")
    proteins = ["".join(rng.choice(letters, size)) for size in rng.integers(1, 120, 30)]
    proteins += ["YSPTSPS" * 9, "AAAA", proteins[0] + proteins[0][:20]]
    windows, targets = [], rng.integers(len(proteins), size=600)
    for target in targets:
        start = rng.integers(len(proteins[target]))
        window = np.array(list((GAP + proteins[target] + GAP)[start : start + 15]))
        mutated = rng.random(15) < rng.uniform(0, 0.6)
        windows.append("".join(np.where(mutated, rng.choice(letters, 15), window)))
    expected = [by_definition(w, proteins[k]) for w, k in zip(windows, targets, strict=True)]
    assert 200 < np.count_nonzero(expected) < 500
    assert place(windows, proteins, targets) == expected


def test_no_windows_are_no_work_and_too_many_are_refused():
    assert place([], ["MSA"], np.array([], int)) == []
    with pytest.raises(TooManyPairsError, match="3"):
        place(["______MSTAS____"], ["MSTAS"], [0], most_comparisons=2)
