"""Speed and memory, each beside its target and a peer doing the same work. Run with `python -m benchmarks`."""
