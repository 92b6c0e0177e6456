"""What every reader writes into, and the steps that make an Article of it."""
