"""Simulated surveys, Monte Carlo studies and sample-size planning."""
