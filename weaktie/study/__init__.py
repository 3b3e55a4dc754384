"""Studies: a grid of scenarios run into one table, resumably, locally or on a Dask cluster."""

from weaktie.study.table import read_table

__all__ = ["read_table"]
