"""The whole knowledge base into one file, and back."""
