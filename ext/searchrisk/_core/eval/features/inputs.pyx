"""The names of the features, for Python."""
