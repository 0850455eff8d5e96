"""Chances as people read them."""


def percent(chance: float) -> str:
    """Dice make nothing certain, so this never rounds to 0% or 100%."""
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"
