"""The questions to ask before samples count as replicates, where only their values raise doubt."""

import numpy as np
import pandas as pd

from cyplugin.base.errors import InputError
from cyplugin.base.options.tables import NONE, UNIT
from cyplugin.base.wording import listing, say
from cyplugin.inputs.assays.sample_groups import Groups
from engine.base import Floats
from engine.statistics.pseudoreplicates import are_single_cells, technical_replicates


def check_for_cells(groups: Groups, abundances: Floats) -> None:
    """Ask for the animals if `abundances`, whose zeros are real, are those of single cells."""
    if groups.replicated and not groups.independent and are_single_cells(abundances):
        raise InputError(
            "The samples lack so many abundant genes that they look like single cells, and cells "
            "of one animal are no replicates. ",
            say("Give the sample sheet's column of animals, donors or cultures to {}. ", UNIT),
            say("If they are whole samples, say {}.", UNIT.set_to(NONE)),
        )


def check_for_repeats(groups: Groups, log2: Floats) -> None:
    """Ask for the animals if the samples' normalised values fall into sets of near copies."""
    sets = None if groups.independent else technical_replicates(log2, groups.design)
    if sets is None:
        return
    pool = say("give the sample sheet a column of animals, and name it in {}", UNIT)
    for name, cells in groups.annotations.items():
        own = pd.MultiIndex.from_arrays([groups.design.group, cells]).factorize()[0]
        if np.array_equal(own, pd.factorize(sets)[0]):
            pool = say("pool them with {}", UNIT.set_to(str(name)))
            break
    example = np.array(groups.units)[sets == np.bincount(sets).argmax()]
    raise InputError(
        f"Some samples, such as {listing(example, 4)}, are far more alike than the rest of their "
        "group. If they are technical replicates of one animal or culture, ",
        pool,
        say(". If each is of another, say {}.", UNIT.set_to(NONE)),
    )
