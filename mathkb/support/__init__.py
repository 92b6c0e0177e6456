"""The few helpers that every part shares."""
