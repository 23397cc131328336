"""The part of a large drawing that a figure enlarges: what responded, or what the user chose.

A frame is a rectangle in the drawing's units, as its top left and bottom right corners.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from cyplugin.base.errors import InputError
from cyplugin.base.options.delivery import ZOOM
from cyplugin.base.wording import listing
from cyplugin.model.drawing import Box
from cyplugin.views.filters import called
from cyplugin.views.picture import picture
from cyplugin.views.view import View
from cyplugin.views.visual_properties import striped_conditions
from engine.base import Bools, Floats

_MARGIN = 14.0
_UNCHANGED = 0.15
"""What a value counts for, beside an equal one that counts as changed."""
_NUDGES = np.arange(-60.0, 61.0, 3.0)
"""How far a side of a frame may move, to pass between boxes."""


def framed(views: Sequence[View], genes: Sequence[str]) -> list[View]:
    """Give each painted drawing that has any of some genes a `frame` around them."""
    found = [{gene: _boxes_of(view, gene) for gene in genes} for view in views]
    if lacking := [gene for gene in genes if not any(its[gene].any() for its in found)]:
        raise InputError(ZOOM, f": no painted drawing has {listing(lacking)}.")
    return [
        replace(view, frame=_around(view, boxes)) if (boxes := _present(its)) else view
        for view, its in zip(views, found, strict=True)
    ]


def responding(panels: Sequence[View], size: Floats) -> Floats | None:
    """Frame as much of the response in some panels of one drawing as fits a `size`, if any does.

    Each box counts by its largest value, up to the end of the colour scale.
    """
    weight, view = np.max([_weights(panel) for panel in panels], axis=0), panels[0]
    low, high = np.hsplit(_corners(view)[weight > 0], 2)
    if not len(low):
        return None
    weight = weight[weight > 0]
    # Some best window has a box at its left edge, and one at its top.
    across, down = ((low >= low[:, None]) & (high <= low[:, None] + size)).transpose(2, 0, 1)
    held = (across * weight) @ down.T
    left, top = np.unravel_index(held.argmax(), held.shape)
    inside = across[left] & down[top]
    return np.array([low[inside].min(axis=0), high[inside].max(axis=0)]) if held.any() else None


def widened(frame: Floats, size: Floats, whole: Floats) -> Floats:
    """Grow a frame around its middle to a `size`, but not beyond the `whole` drawing.

    >>> widened(np.array([[0, 4], [2, 6]]), np.array([6, 4]), np.array([[0, 0], [9, 9]])).tolist()
    [[0.0, 3.0], [6.0, 7.0]]
    """
    size = np.minimum(size, whole[1] - whole[0])
    low = np.clip(frame.mean(axis=0) - size / 2, whole[0], whole[1] - size)
    return np.array([low, low + size])


def between_boxes(frame: Floats, view: View, kept: Floats, room: Floats) -> Floats:
    """Move the sides of a frame a little, so that they cut as few labelled boxes as possible.

    The frame goes on holding the corners `kept`, and grows no larger than `room`.
    """
    boxes = [mark for mark in picture(view).marks if isinstance(mark, Box) and mark.label.text]
    centres = np.reshape([(box.centre.real, box.centre.imag) for box in boxes], (-1, 2))
    half = np.reshape([(box.width, box.height) for box in boxes], (-1, 2)) / 2 + 2
    low, high, nudges = centres - half, centres + half, np.array(list(product(_NUDGES, repeat=2)))
    least = np.maximum(kept[0] + _MARGIN / 2, frame[0]), np.minimum(kept[1] - _MARGIN / 2, frame[1])
    best, room = frame, np.maximum(room, np.ptp(frame, axis=0))
    for axis in (0, 1, 0):
        frames = np.repeat(best[None], len(nudges), axis=0)
        frames[:, :, axis] = frame[:, axis] + nudges
        first, last = frames[:, :1], frames[:, 1:]
        is_cut = ((high > first) & (low < last)).all(axis=2)
        is_cut &= ((low < first) | (high > last)).any(axis=2)
        is_allowed = (first <= least[0]) & (last >= least[1]) & (last - first <= room + 1e-6)
        cost = is_cut.sum(axis=1) + np.abs(nudges).sum(axis=1) / (2 * _NUDGES.max())
        best = frames[np.where(is_allowed.all(axis=(1, 2)), cost, np.inf).argmin()]
    return best


def _weights(view: View) -> Floats:
    weight = np.zeros(len(view.nodes))
    if view.colouring is None or view.drawing is None:
        return weight
    for condition in striped_conditions(view) or filter(None, [view.condition]):
        size = view.node_values(condition).abs().fillna(0).clip(upper=view.colouring.value_limit)
        weight = np.maximum(weight, np.where(view.changed(condition), size, _UNCHANGED * size))
    if view.condition is None:  # a contrast has one value, and a cohort has only its edges
        values = view.nodes.get("value", view.endpoints(view.shown) * 1.0)
        weight = np.abs(np.nan_to_num(np.asarray(values, dtype=float)))
    return np.asarray(weight * np.isin(np.arange(len(weight)), list(view.drawing.nodes)))


def _corners(view: View) -> Floats:
    """Return the left, top, right and bottom of each of a drawing's boxes, with a margin."""
    assert view.drawing is not None
    half = view.drawing.boxes(len(view.nodes))[:, 2:] / 2 + _MARGIN
    return np.hstack([view.positions - half, view.positions + half])


def _boxes_of(view: View, gene: str) -> Bools:
    drawn = list(view.drawing.nodes) if view.drawing else []
    return np.asarray(called(view, gene) & np.isin(np.arange(len(view.nodes)), drawn))


def _present(boxes: dict[str, Bools]) -> list[Bools]:
    return [its for its in boxes.values() if its.any()]


def _around(view: View, genes: list[Bools]) -> Floats:
    """Frame one box of each gene: the first one's with most lines, and those nearest to that."""
    lines = np.bincount(view.pairs.ravel(), minlength=len(view.nodes))
    first = view.positions[np.where(genes[0], lines, -1).argmax()]
    away = np.hypot(*(view.positions - first).T)
    low, high = np.hsplit(_corners(view)[np.where(genes, away, np.inf).argmin(axis=1)], 2)
    return np.array([low.min(axis=0), high.max(axis=0)])
