site_name: CyFlux
exclude_docs: reference.py
strict: true
validation:
  anchors: warn
  omitted_files: warn
theme:
  name: mkdocs
  highlightjs: false
nav:
  - Start: index.md
  - Tutorials:
      - tutorials/rppa.md
      - tutorials/rnaseq.md
      - tutorials/pathway.md
  - Questions:
      - explain.md
      - compare.md
      - designs.md
      - validation.md
  - What to bring:
      - inputs.md
      - assays.md
      - genes.md
      - species.md
      - networks.md
      - pathways.md
  - What you get:
      - panel.md
      - report.md
      - cytoscape.md
      - figures.md
      - record.md
      - results.md
  - Reference:
      - reference.md
      - methods.md
      - speed.md
      - development.md
