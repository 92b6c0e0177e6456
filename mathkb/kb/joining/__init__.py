"""The edges between papers, mended whenever a paper is written."""
