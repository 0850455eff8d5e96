"""Games against bots, and what the people in them may see."""
