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
      - tutorials/cytoscape.md
      - tutorials/rppa.md
      - tutorials/rnaseq.md
      - tutorials/rodent.md
      - tutorials/pathway.md
  - Questions:
      - explain.md
      - pathways.md
      - compare.md
  - What to bring:
      - inputs.md
      - designs.md
      - genes.md
      - networks.md
  - What you get:
      - cytoscape.md
      - panel.md
      - report.md
      - figures.md
      - results.md
  - Reference:
      - reference.md
      - methods.md
      - validation.md
      - speed.md
      - development.md
