"""The order of the stages, their versions, and the workers that run them."""
