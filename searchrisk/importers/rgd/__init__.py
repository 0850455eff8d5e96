"""RISK: Global Domination, from the replays that RiskGameRecorder saves."""
