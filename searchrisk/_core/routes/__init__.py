"""Plans the conquests that reach an aim."""
