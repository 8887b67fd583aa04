"""Direction Dependence Analysis (Wiedermann and colleagues), on the same scores as Latent Causation."""

from lc_core.dda.full import SHAPES, FullDDA, dda_indicators, full_dda
from lc_core.dda.independence import TESTS, DDAResult, dda_independence, independence_test, replicates_for
from lc_core.dda.moments import COMPONENTS, INDEPENDENCE
