"""Choices do not outlive the inputs that they were about."""

from cyplugin.server.runs.setup import Setup


def test_choices_go_with_the_input_that_they_were_about():
    of_table, of_network = {"scale": "ratio", "show": "4h"}, {"direction": "directed"}

    def after(name, role):
        files = {"a.csv": "values", "n.sif": "network"}
        setup = Setup(files=files, choices=of_table | of_network, groups=[("control", ["s1"])])
        setup.assign(name, role)
        return setup

    second = after("b.csv", "values")  # another assay, whose scale is still to be found
    assert second.choices == of_table | of_network | {"scale": ["ratio", None]}
    assert list(second.files.values()) == ["values", "network", "values"]
    assert after("a.csv", "values").choices == of_table | of_network  # dropped again
    assert after("a.csv", None).choices == of_network
    assert after("m.sif", "network").choices == of_table
    assert after("m.sif", "network").files == {"a.csv": "values", "n.sif": "", "m.sif": "network"}
    assert after("sets.gmt", "gene_sets").choices == of_table | of_network
