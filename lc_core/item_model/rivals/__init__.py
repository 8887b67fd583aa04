"""Every account that competes with a linear effect, in the order in which results list them.

docs/formulas.md gives the reasons for their priors.
"""

from lc_core.item_model.rivals import bent_scales, common_cause, curved, exchangeable, straight

RIVALS = frozendict(
    (rival.name, rival)
    for rival in (
        common_cause.COMMON_SOURCE,
        bent_scales.BENT_SCALES,
        exchangeable.STABLE_PART,
        curved.CURVED_EFFECT,
        straight.NORMAL_CONSTRUCTS,
    )
)
