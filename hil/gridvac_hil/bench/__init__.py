"""The hardware-in-the-loop bench: it runs cases on targets and judges them.

`file` reads a bench file, such as the built-in suite.toml. `plan` checks and loads its cases,
`runner` runs them, and `expectations` judges each result.
"""
