"""Exact battle odds and win tables. Each module stands alone, so that odds need no numpy."""
