"""The HTTP service and its inspector page."""
