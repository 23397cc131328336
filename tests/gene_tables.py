"""A few real genes in the providers' formats, and the whole tables."""

import pytest

import cyplugin

HGNC = """\
hgnc_id,symbol,alias_symbol,prev_symbol,entrez_id,ensembl_gene_id,uniprot_ids,mgd_id
HGNC:11998,TP53,p53|LFS1,,7157,ENSG00000141510,P04637,MGI:98834
HGNC:6973,MDM2,HDM2,,4193,ENSG00000135679,Q00987,MGI:96952
HGNC:959,BAX,BCL2L4,,581,ENSG00000087088,Q07812,MGI:99702
HGNC:1722,CDK1,CDC28A,CDC2,983,ENSG00000170312,P06493,MGI:88351
HGNC:9175,POLD1,CDC2,POLD,5424,ENSG00000062822,P28340,
HGNC:1784,CDKN1A,P21|CIP1,CDKN1,1026,ENSG00000124762,P38936,MGI:104556
HGNC:11616,TCEAL1,p21,,9338,ENSG00000172465,Q15170,
HGNC:8809,PDK1,,,5163,ENSG00000152256,Q15118,
HGNC:8816,PDPK1,PDK1,,5170,ENSG00000140992,O15530,
HGNC:5309,HUS1,,,3364,ENSG00000136273,O60921,
HGNC:16485,HUS1B,,,135458,ENSG00000188996,Q8NHY5,
HGNC:7553,MYC,c-Myc,,4609,ENSG00000136997,P01106,
HGNC:10261,ROS1,ROS,,6098,ENSG00000047936,P08922,
HGNC:2637,CYP3A4,,CYP3A3,1576,ENSG00000160868,P08684,
"""
MOUSE = """\
#tax_id,GeneID,Symbol,Synonyms,dbXrefs,Symbol_from_nomenclature_authority
10090,22059,Trp53,Tp53|p53,MGI:MGI:98834|Ensembl:ENSMUSG00000059552,Trp53
10090,17246,Mdm2,Mdm-2,MGI:MGI:96952|Ensembl:ENSMUSG00000020184,Mdm2
10090,12028,Bax,-,MGI:MGI:99702|Ensembl:ENSMUSG00000003873,Bax
10090,12534,Cdk1,Cdc2a,MGI:MGI:88351|Ensembl:ENSMUSG00000019942,Cdk1
10090,13112,Cyp3a11,-,MGI:MGI:88609,Cyp3a11
10090,21391,Tbxas1,-,MGI:MGI:98497,Tbxas1
"""
HCOP = """\
human_entrez_gene;human_ensembl_gene;hgnc_id;mgi_id;mouse_symbol;support
1576;ENSG00000160868;HGNC:2637;MGI:88609;Cyp3a11;Ensembl,OMA,Panther
1576;ENSG00000160868;HGNC:2637;MGI:98497;Tbxas1;OrthoDB
"""
RAT = """\
human_entrez_gene;rat_entrez_gene;rat_ensembl_gene;rat_symbol;support
7157;24842;ENSRNOG00000010756;Tp53;Ensembl,OMA,Panther
4193;314856;ENSRNOG00000006304;Mdm2;Ensembl,OMA,Panther
581;24887;ENSRNOG00000020876;Bax;Ensembl,OMA,Panther
"""
STRING = """\
#string_protein_id,preferred_name,protein_size
9606.ENSP00000269305,TP53,393
9606.ENSP00000258149,MDM2,497
9606.ENSP00000293288,BAX,218
"""


@pytest.fixture
def few_genes(tmp_path_factory, monkeypatch):
    """Fetch the few genes, and return their mirror."""
    mirror = tmp_path_factory.mktemp("few_genes")
    files = {
        "hgnc_complete_set.txt": HGNC.replace(",", "\t"),
        "Mus_musculus.gene_info": MOUSE.replace(",", "\t"),
        "human_mouse_hcop_fifteen_column.txt": HCOP.replace(";", "\t"),
        "human_rat_hcop_fifteen_column.txt": RAT.replace(";", "\t"),
        "9606.protein.info.v12.0.txt": STRING.replace(",", "\t"),
    }
    for name, text in files.items():
        (mirror / name).write_text(text)
    monkeypatch.setenv("CYFLUX_MIRROR", str(mirror))
    cyplugin.get("genes")
    return mirror


@pytest.fixture(scope="session")
def _sequence_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("sequence_cache")


@pytest.fixture
def all_sequences(mirror, _sequence_cache, monkeypatch):
    """Have the whole gene table and the three proteomes, in one cache for all tests."""
    monkeypatch.setenv("CYFLUX_CACHE", str(_sequence_cache))
    cyplugin.get("sequences")


@pytest.fixture(scope="session")
def _whole_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("whole_cache")


@pytest.fixture
def all_genes(mirror, _whole_cache, monkeypatch):
    """Have the whole gene table, CollecTRI and WikiPathways, in one cache for all tests."""
    monkeypatch.setenv("CYFLUX_CACHE", str(_whole_cache))
    cyplugin.get(["genes", "collectri", "wikipathways"])
