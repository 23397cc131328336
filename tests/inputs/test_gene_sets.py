"""GMT files. All sets here are invented."""

import gzip

import networkx as nx
import pandas as pd
import pytest

import cyplugin
from cyplugin.inputs.gene_sets import read_gmt
from cyplugin.inputs.genes.matching import Matcher
from tests.samples import write

PLAIN = "repair\tan invented set\tATM\tTP53\ndeath\t\tBAX\tTP53\tCASP3\n"
SETS = {"repair": ["ATM", "TP53"], "death": ["BAX", "TP53", "CASP3"]}
EDGES = pd.DataFrame({"source": ["ATM", "TP53", "TP53"], "target": ["TP53", "BAX", "MDM2"]})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("sets.gmt", PLAIN),
        ("sets.gmt.gz", gzip.compress(PLAIN.encode(), mtime=0)),
        ("sets.gmt", PLAIN.replace("\n", "\r\n").encode("utf-16")),
        ("sets.txt", "# a remark\n\n" + PLAIN.replace("\n", "\t\t\n") + "empty\tno genes\n"),
        ("sets.gmt", PLAIN.replace("repair", '"repair"').replace("\tBAX", "\t BAX ")),
        ("sets.gmt", PLAIN.replace("an invented", '"an invented')),
        ("sets.gmt", PLAIN.replace("\tCASP3", "\tBAX") + "death\tagain\tCASP3\n"),
    ],
)
def test_ways_to_write_the_same_sets(name, content):
    read = read_gmt(write(name, content))
    assert (read.name, read.sets) == (name, SETS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("repair,set,ATM,TP53\n", "Line 1 of sets.gmt is not GMT"),
        (PLAIN + "\tnameless\tATM\n", "Line 3"),
        ("ATM\trepair\nTP53\trepair\n", "has no genes"),
    ],
)
def test_what_is_not_gmt_is_refused(content, message):
    with pytest.raises(cyplugin.InputError, match=message):
        read_gmt(write("sets.gmt", content))


def test_membership_has_a_row_for_each_node_whatever_the_letter_case():
    sets = read_gmt(write("sets.gmt", PLAIN.replace("BAX", "Bax")))
    membership = sets.membership(Matcher(cyplugin.read_network(EDGES), None))
    assert membership.toarray().tolist() == [[1, 0], [1, 1], [0, 1], [0, 0]]


def test_genes_are_matched_to_the_node_column_that_fits():
    graph = nx.DiGraph([("a", "b")])
    nx.set_node_attributes(graph, {"a": "472", "b": "7157"}, "entrez")
    sets = read_gmt(write("sets.gmt", "one\t\t7157\t581\ntwo\t\t472\t7157\n"))
    assert sets.membership(Matcher(cyplugin.read_network(graph), None)).toarray().tolist() == [
        [0, 1],
        [1, 1],
    ]


def test_other_identifiers_are_named_in_the_error():
    sets = read_gmt(write("sets.gmt", "one\t\t7157\t581\n"))
    with pytest.raises(cyplugin.InputError, match=r"Entrez IDs such as 7157.* names such as ATM"):
        sets.membership(Matcher(cyplugin.read_network(EDGES), None))
