"""The web page of `gridvac view`, and its server."""
