HAS_AVX2: bool
