"""The stated version of each stage. An ingest analyses a stored paper again when one of them has risen.

Raise a number with any change to code or models that alters the results. A test notices if you forget.
"""

READING = 2
EXTRACTION = 2
LINKING = 2
