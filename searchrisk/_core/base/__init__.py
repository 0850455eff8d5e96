"""Random numbers and arithmetic, with nothing of Risk in them."""
