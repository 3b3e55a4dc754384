"""One self-contained page that says what a rerank buys, how sure that is, and who pays."""

from weaktie.report.findings import Findings, investigate
from weaktie.report.page import render, write

__all__ = ["Findings", "investigate", "render", "write"]
