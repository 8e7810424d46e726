"""Runs Rumple beside its peers, and judges them all from their positions. See bench/run."""
