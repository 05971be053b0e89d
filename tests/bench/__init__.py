"""Benchmarks. Nothing here passes or fails."""
