"""Builds the wheels of every platform on one Linux machine, and checks them."""
