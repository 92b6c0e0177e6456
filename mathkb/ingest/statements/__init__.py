"""Theorems, definitions and their proofs, found in the same way for every format."""
