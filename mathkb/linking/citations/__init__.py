"""What joins papers: the results that a paper takes from others, and the rules that find those in a library."""
