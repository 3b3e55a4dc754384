"""The parts of the Echo chambers page."""
