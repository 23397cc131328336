"""Regulators by PyDESeq2 and decoupler: `regulators.py COUNTS SAMPLES TARGETS HGNC`."""

import sys

import decoupler
import pandas as pd
from pydeseq2.dds import DeseqDataSet
from pydeseq2.ds import DeseqStats

counts, samples = (pd.read_csv(path, index_col=0) for path in sys.argv[1:3])
counts = counts[counts.sum(axis=1) >= 10].astype(int).T
fit = DeseqDataSet(counts=counts, metadata=samples, design="~celltype + dex")
fit.deseq2()
tests = DeseqStats(fit, contrast=["dex", "treated", "control"])
tests.summary()

genes = pd.read_table(sys.argv[4], usecols=["symbol", "ensembl_gene_id"]).dropna()
symbols = genes.drop_duplicates("ensembl_gene_id").set_index("ensembl_gene_id")["symbol"]
statistic = tests.results_df["stat"].groupby(symbols).mean().dropna().to_frame("treated").T
activity, _ = decoupler.mt.ulm(statistic, pd.read_csv(sys.argv[3]))
activity.T.to_csv("regulators.csv")
decoupler.pl.barplot(activity, "treated", top=25, save="regulators.pdf")
