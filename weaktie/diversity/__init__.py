"""The structural diversity metrics. Each file has a metric's value, and a tracker of that value under swaps."""

from weaktie.diversity import ccc, cegc, mc
from weaktie.diversity.metric import Metric

__all__ = ["METRICS", "Metric"]

METRICS: dict[str, Metric] = {metric.key: metric for metric in (mc.METRIC, cegc.METRIC, ccc.METRIC)}
