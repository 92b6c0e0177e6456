"""A LaTeX paper's bibliography and citations.

`database` (.bib), `biblatex` (.bbl) and amsrefs give `records`, which are written as `\\bibitem`s. `items` reads those,
and `entries` hands them to the builder.
"""
