"""Those who play in the core, and games among them."""
