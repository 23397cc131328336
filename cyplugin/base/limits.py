"""The sizes past which CyFlux refuses an input. Each is well above what users bring."""

MAX_FILE_BYTES = 500_000_000
MAX_UPLOAD_BYTES = 100_000_000
MAX_STREAMED_BYTES = 2_000_000_000
"""STRING's links, unzipped, are the one file that is never held whole."""
MAX_SILENT_SECONDS = 30
MAX_COMPUTING_SECONDS = 300
MAX_DOWNLOAD_SECONDS = 3_600
MAX_ROWS = 5_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000
"""Empty cells take memory too, even where the file does not spell them out."""
MAX_SINGLE_CELLS = 1_000_000
MAX_JUDGED_SAMPLES = 2_000
"""More are tested, but get no measures of quality, which compare every two."""
MAX_SHEET_BYTES = 50_000_000
MAX_SHEET_ROWS = 20_000
MAX_SHEET_CELLS = 2_000_000
MAX_EDGES = 15_000_000
MAX_PATHWAYS = 20_000
MAX_PATHWAY_BYTES = 20_000_000
MAX_PATHWAY_EDGES = 2_000_000
MAX_MEASURED = 5_000
MAX_MEASURED_TIMES_EDGES = 2_000_000_000
MAX_MEASURED_TIMES_NODES = 100_000_000
MAX_LINKED_PAIRS = 5_000_000
MAX_PLACED_SITES = 500_000
MAX_SITE_COMPARISONS = 500_000_000
"""A site is compared with each like residue of its protein: about 150 on average."""
MAX_ROUTE_PAIRS = 100
MAX_SIMILAR_PAIRS = 5_000_000
MAX_COMPARISONS = 2_000_000_000
MAX_CLUSTERED = 10_000
"""Ward's method holds the distance between every two edges, twice: 800 MB for this many."""
MAX_ASSAYS = 8
MAX_CONDITIONS = 50
MAX_PAINTED = 50
MAX_VIEW_EDGES = 5_000
MAX_DRAWING = 200_000
"""Cytoscape makes no view of this many nodes and edges."""
MAX_PERMUTATIONS = 100_000
MAX_PAGE_CELLS = 50_000
"""Of each further table, `report.html` holds the first rows up to this many cells."""
