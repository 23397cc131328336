"""Read a table with named columns as an `Assay`."""
