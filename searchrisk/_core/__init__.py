"""The compiled core. Its sources are in ext/; nothing here is public."""
