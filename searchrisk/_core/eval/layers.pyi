BLOCK: int
WIDEST: int
