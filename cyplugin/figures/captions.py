"""The words of a figure: its title and subtitle above the panels, and its legend and note below."""

from dataclasses import dataclass, replace
from functools import cached_property

from matplotlib.figure import Figure

from cyplugin.base.wording import counted
from cyplugin.figures.rendering import SMALLEST_LABEL, Spread, draw_spread, side_by_side, write
from cyplugin.model.drawing import Label, wrapped
from cyplugin.model.sites import modification_in
from cyplugin.views.legend import sections
from cyplugin.views.view import View
from cyplugin.views.visual_properties import striped_conditions, stripes

_TITLE, _SUBTITLE, _LEADING, _TEXT_GAP = 9.0, 6.5, 1.3, 5.0
_GREY = "#4D4D4D"
_LEGEND_SCALE = 0.5
_LONGEST_NOTE = 900


@dataclass(frozen=True)
class Captions:
    """The words for some panels, `width` points wide."""

    panels: list[View]
    title: str | None
    width: float

    @property
    def above(self) -> float:
        """The height of what goes above the panels."""
        return _height(self._head) + _TEXT_GAP * bool(self._head)

    @property
    def below(self) -> float:
        """The height of what goes below them."""
        return self._key.height * _LEGEND_SCALE + _height(self._note) + _TEXT_GAP

    def draw(self, figure: Figure, bottom: float) -> None:
        """Draw around panels that end at `bottom`."""
        draw_spread(figure, self._key, 1, bottom, _LEGEND_SCALE)
        note_top = bottom + self._key.height * _LEGEND_SCALE + _TEXT_GAP / 2
        for lines, top in ((self._head, 2.0), (self._note, note_top)):
            for k, line in enumerate(lines):
                weight = "bold" if line.bold else "normal"
                look = {"size": line.size, "color": line.colour, "weight": weight}
                write(figure, 1, top + _height(lines[:k]), line.text, **look)

    @cached_property
    def _key(self) -> Spread:
        return side_by_side(sections(self.panels), (self.width - 2) / _LEGEND_SCALE)

    @cached_property
    def _head(self) -> list[Label]:
        title = _title(self.panels) if self.title is None else " ".join(self.title.split())
        subtitle = Label(_subtitle(self.panels, title), _SUBTITLE, _GREY)
        return self._lines(Label(title, _TITLE, bold=True)) + self._lines(subtitle)

    @cached_property
    def _note(self) -> list[Label]:
        return self._lines(Label(_stripe_note(self.panels), SMALLEST_LABEL, _GREY))

    def _lines(self, label: Label) -> list[Label]:
        lines = wrapped(label, 0.85 * self.width).text.splitlines()  # some fonts are wider
        return [replace(label, text=line) for line in lines]


def _height(lines: list[Label]) -> float:
    return _LEADING * sum(line.size for line in lines)


def _title(panels: list[View]) -> str:
    """Name the experiment, or the one condition of it that is drawn."""
    view, colours = panels[0], panels[0].colouring
    if colours is None:
        return view.title
    is_whole = len(panels) > 1 or striped_conditions(view) or colours.value_limit is None
    return (colours.experiment or view.title) if is_whole else colours.title


def _subtitle(panels: list[View], title: str) -> str:
    """Say what the edges are, and what is not drawn."""
    view, colours = panels[0], panels[0].colouring
    captions = (line.removeprefix("opens on ") for panel in panels for line in panel.caption)
    parts = [view.title] * (title != view.title) + list(dict.fromkeys(captions))
    if colours and colours.value_limit is None:
        parts.append(colours.title)
    elif colours and striped_conditions(view) and len(panels) == 1:
        parts += [f"edges coloured in {colours.title}"] * ("colour" not in view.edges)
    elif len(view.conditions) > len(panels):
        parts.append(f"{len(panels)} of {counted(len(view.conditions), 'condition')}")
    return "; ".join(parts + ["none of these counts as changed"] * all(map(_is_unchanged, panels)))


def _is_unchanged(view: View) -> bool:
    """Return True if a view colours nodes by their values, though none of them changed."""
    if view.condition is None:
        return False
    return all(
        condition.column("changed") in view.nodes
        and view.nodes[condition.column("value")][view.shown_nodes].notna().any()
        and not view.changed(condition)[view.shown_nodes].any()
        for condition in striped_conditions(view) or [view.condition]
    )


def _stripe_note(panels: list[View]) -> str:
    """Name the sites and antibodies behind the stripes, or say where they are named."""
    named = {
        str(view.nodes["label"].iat[row]).partition(" ")[0]: [
            modification_in(s.name) or s.name for s in its
        ]
        for view in panels
        if not striped_conditions(view)
        for row, its in stripes(view).items()
    }
    note = "; ".join(f"{name}: {', '.join(sites)}" for name, sites in sorted(named.items()))
    if len(note) > _LONGEST_NOTE:
        return "Stripes: any RNA, then protein, then sites in order. The table of nodes names them."
    return note and f"Stripes, from left to right. {note}."
