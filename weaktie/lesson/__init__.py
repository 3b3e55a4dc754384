"""The networks and the computations behind the Learn page."""
