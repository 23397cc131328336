"""What the page's first screen says."""

from collections.abc import Sequence

from cyplugin.base.arrows import with_drawn_arrows
from cyplugin.model.facts.statements import Statement


def findings_data(statements: Sequence[Statement]) -> dict[str, list[str]]:
    """Sort the findings into paragraphs, without the advice that only their maker could follow.

    The statements of one topic make one paragraph, but each finding and assumption has its own.

    >>> said = [Statement("Changed", "A rose."), Statement("Changed", "B fell.", "Use --top.")]
    >>> findings_data([*said, Statement("Assumed", "It is RNA.")])
    {'sentences': ['A rose. B fell.'], 'topics': ['Changed'], 'assumptions': ['It is RNA.']}
    """
    sentences, topics, assumptions = list[str](), list[str](), list[str]()
    for statement in (its for its in statements if its.text):
        topic, text = statement.topic, with_drawn_arrows(statement.text)
        if topic == "Assumed":
            assumptions.append(text)
        elif topics[-1:] == [topic] and topic != "Found":
            sentences[-1] += f" {text}"
        else:
            sentences.append("Check the samples. " * (topic == "Check") + text)
            topics.append(topic)
    return {"sentences": sentences, "topics": topics, "assumptions": assumptions}
