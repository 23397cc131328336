"""Check the links that `explain` calls agreeing against the databases that they are from.

Each direct link between two measured sites is looked up in the providers' files, which are read
here with pandas alone. SIGNOR's effects are held out of a first run, so that they can check the
effects that OmniPath's sites borrow. The second run has them.
"""

import os
from pathlib import Path

import pandas as pd

import cyplugin
from benchmarks.common import DATA, SIGNOR, heading, own_cache, row

PLATELETS = "perturbation/gpvi_phosphosites.tsv.gz"
_SAMPLES = pd.read_table(DATA / PLATELETS, nrows=0).columns[5:]
_GROUPS = pd.Series(["resting" if name[0] == "R" else "active" for name in _SAMPLES], _SAMPLES)
STUDIES = {
    "rat muscle, insulin and AICAR": ("studies/rat_l6_sites.csv.gz", {}),
    "kidney tumours": ("studies/kidney_sites.csv.gz", {}),
    "platelets, GPVI": (PLATELETS, {"samples": _GROUPS.to_frame("group")}),
    "melanoma, drugs, RPPA": ("perturbation/korkut_single_drugs.tsv", {}),
}
CURATED = r"(?i)(?:^|;)(?:PhosphoSite|SIGNOR|HPRD|phosphoELM|dbPTM|Li2012|DEPOD)(?:;|$)"
LETTERS = {"Ser": "S", "Thr": "T", "Tyr": "Y"}
ADDS = {"phosphorylation": 1, "dephosphorylation": -1}
EFFECTS = {"activates": 1, "inhibits": -1}


def main():
    """Print a table for each run."""
    links, effects = providers()
    columns = "agreeing links", "curated site", "with a paper", "effect confirmed", "contradicted"
    for has_signor in (False, True):
        heading(f"omnipath, with{'' if has_signor else 'out'} SIGNOR's download", "study", *columns)
        with own_cache():
            if not has_signor:
                for path in Path(os.environ["CYFLUX_MIRROR"]).glob("signor_*"):
                    path.unlink()
            cyplugin.get("sequences")
            for name, (table, options) in STUDIES.items():
                result = cyplugin.explain("omnipath", DATA / table, **options)
                checked = check(result, links, effects)
                row(name, len(checked), *checked.sum())


def providers():
    """Return the curated (enzyme, substrate, site), and SIGNOR's effect of each (protein, site)."""
    sites = pd.read_table(DATA / "providers" / "omnipath_enzsub.tsv.gz", dtype=str)
    sites = sites[sites["sources"].str.contains(CURATED) & sites["modification"].isin(ADDS)]
    site = sites["residue_type"] + sites["residue_offset"]
    links = set(zip(sites["enzyme_genesymbol"], sites["substrate_genesymbol"], site, strict=True))
    signor = pd.read_table(SIGNOR).dropna(subset="residue")
    signor = signor[signor["mechanism"].isin(ADDS)]
    site = signor["residue"].str[:3].map(LETTERS) + signor["residue"].str[3:]
    links |= set(zip(signor["source"], signor["target"], site, strict=True))
    effect = signor["sign"] * signor["mechanism"].map(ADDS)
    return links, effect.groupby([signor["target"], site]).mean()


def check(result, links, effects):
    """Check each direct link between two sites that agrees in some condition."""
    nodes, edges = result.nodes.set_index("name"), result.edges
    agrees = (edges.filter(like="verdict_") == "agrees").any(axis=1)
    ends = edges[["source_feature", "target_feature"]]
    of_sites = ends.isin(set(nodes.index[nodes["kind"] == "site"])).all(axis=1)
    checked = []
    for edge in edges[agrees & edges["direct"] & of_sites].itertuples():
        source, target = nodes.loc[edge.source_feature], nodes.loc[edge.target_feature]
        asked = {(a, *site) for a in source["genes"].split() for site in sites_of(target)}
        theirs = effects.reindex(sites_of(source)).mean() * EFFECTS.get(source["effect"], 0)
        checked.append((bool(asked & links), edge.papers > 0, theirs >= 0.5, theirs < 0))
    return pd.DataFrame(checked)


def sites_of(node):
    """List the (protein, site) that a row of `nodes.tsv` may measure."""
    return [(gene, site) for gene in node["genes"].split() for site in node["known_sites"].split()]


if __name__ == "__main__":
    main()
