"""The targets behind a link: MicroPython's unix port, an emulated chip, and a board."""
