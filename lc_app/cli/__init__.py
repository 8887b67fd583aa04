"""The `latent-causation` command."""
