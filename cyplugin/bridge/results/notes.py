"""A view's annotations, of which only the texts are cheap to change."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from cyplugin.bridge.markers import digest

Note = Mapping[str, str]

_TEXT = ".TextAnnotation"


@dataclass(frozen=True)
class Notes:
    """Annotations, as a document or Cytoscape lists them."""

    fields: Iterable[Note]

    @cached_property
    def texts(self) -> list[Note]:
        """The lines of text, in the order of their layers."""
        return [note for note in self._ordered if note.get("type", "").endswith(_TEXT)]

    @cached_property
    def shapes(self) -> list[Note]:
        """All others."""
        return [note for note in self._ordered if not note.get("type", "").endswith(_TEXT)]

    @property
    def anchor(self) -> complex:
        """Where the first shape is."""
        return _place(self.shapes[0]) if self.shapes else 0j

    @property
    def frame(self) -> str:
        """A hash of all but the words and places of the texts, wherever the whole lies."""
        texts = [{**note, "uuid": "", "text": "", "x": "", "y": ""} for note in self.texts]
        places = (_place(note) - self.anchor for note in self.shapes)
        shapes = [
            {**note, "uuid": "", "x": round(100 * at.real), "y": round(100 * at.imag)}
            for note, at in zip(self.shapes, places, strict=True)
        ]
        return digest([texts, shapes])

    def rewordings(self, earlier: "Notes", shift: complex) -> Iterator[tuple[Note, str, complex]]:
        """Yield the texts of the same frame that differ from these, with their words and places."""
        for old, new in zip(earlier.texts, self.texts, strict=True):
            if old["text"] != new["text"] or abs(_place(new) + shift - _place(old)) > 0.5:
                yield old, new["text"], _place(new) + shift

    @cached_property
    def _ordered(self) -> list[Note]:
        return sorted(self.fields, key=lambda note: (note.get("canvas"), int(note.get("z", 0))))


def _place(note: Note) -> complex:
    return complex(float(note.get("x", 0)), float(note.get("y", 0)))
