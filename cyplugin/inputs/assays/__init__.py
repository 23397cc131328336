"""From a table with named columns to `Measurements`, which needs no network."""
