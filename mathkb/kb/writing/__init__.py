"""Newly analysed papers and corrections → changes to the graph."""
