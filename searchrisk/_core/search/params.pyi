PARAMS: dict[str, tuple[float, float, float]]
