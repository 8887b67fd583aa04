"""Direction Dependence Analysis (Wiedermann and colleagues), on the same scores as Latent Causation."""
