"""Latent Causation: which of two constructs, each measured by items, causes the other?"""
