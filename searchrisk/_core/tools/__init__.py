"""What one feature of the package needs from the core."""
