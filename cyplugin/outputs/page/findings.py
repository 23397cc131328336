"""What the page's first screen says."""

from collections.abc import Sequence

from cyplugin.model.facts.statements import Statement


def findings_data(statements: Sequence[Statement]) -> dict[str, list[str]]:
    """Sort the findings into paragraphs, without the advice that only their maker could follow.

    The statements of one topic make one paragraph, but each finding and assumption has its own.

    >>> said = [Statement("Changed", "A rose."), Statement("Changed", "B fell.", "Use --top.")]
    >>> findings_data([*said, Statement("Assumed", "It is RNA.")])
    {'sentences': ['A rose. B fell.'], 'topics': ['Changed'], 'assumptions': ['It is RNA.']}
    """
    sentences, topics, assumptions, last = list[str](), list[str](), list[str](), ""
    for statement in (its for its in statements if its.text):
        if statement.topic == "Assumed":
            assumptions.append(statement.text)
        elif statement.topic == last != "Found":
            sentences[-1] += f" {statement.text}"
        else:
            sentences.append("Check the samples. " * (statement.topic == "Check") + statement.text)
            topics.append(statement.topic)
        last = statement.topic
    return {"sentences": sentences, "topics": topics, "assumptions": assumptions}
