"""Times in the names of conditions, such as "EGF 5 min" and "day 4"."""

import re
from collections.abc import Sequence

from cyplugin.model.experiment import Condition

_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800, "t": 1}
_UNIT = "seconds?|sec|s|minutes?|mins?|m|hours?|hrs?|h|days?|d|weeks?|w"
_TIME = re.compile(
    rf"(?<![a-z\d.])(?:(\d+(?:\.\d+)?)[ _]?({_UNIT})|(time|t|{_UNIT})[ _]?(\d+))(?![a-z\d])", re.I
)


def seconds(names: list[str]) -> list[float]:
    """Read names that differ in nothing but a time. Return nothing for any others.

    >>> seconds(["EGF 1 h", "EGF_5min"]), seconds(["day 4", "day 8"]), seconds(["a 1h", "b 2h"])
    ([3600.0, 300.0], [345600.0, 691200.0], [])
    """
    found = [match for match in map(_TIME.search, names) if match]
    others = {re.sub(r"[\W_]", "", _TIME.sub("", name, count=1)) for name in names}
    if len(found) < len(names) or len(others) > 1:
        return []
    return [float(m[1] or m[4]) * _SECONDS[(m[2] or m[3])[0].lower()] for m in found]


def in_time_order(conditions: Sequence[Condition]) -> list[Condition]:
    """Sort each series of a time course by time. Other conditions keep their order.

    >>> list(map(str, in_time_order(list(map(Condition, ["b 2h", "a 1h", "b 30min"])))))
    ['b 30min', 'b 2h', 'a 1h']
    """
    series = [_TIME.sub("", condition.name, count=1) for condition in conditions]
    keys = {
        c: (series.index(s), seconds([c.name])) for c, s in zip(conditions, series, strict=True)
    }
    return sorted(conditions, key=keys.__getitem__)


def is_time_course(conditions: Sequence[Condition]) -> bool:
    """Return True for three or more conditions that each name a time, in one series or several."""
    return len(conditions) >= 3 and all(_TIME.search(c.name) for c in conditions)
