"""What every other part needs: errors, directions, settings, threads, validation and number formats."""

from lc_core.base.copies import rating_pattern
from lc_core.base.direction import DEFAULT_NAMES, Direction, Names
from lc_core.base.errors import Cancelled, InputError
from lc_core.base.notes import Note, Wording
from lc_core.base.parallel import POOL_SIZE, Runner
from lc_core.base.settings import (
    COLUMN_LISTS,
    KNOWN_ORDERS,
    SAMPLING_COLUMNS,
    AnalysisOptions,
    BootstrapOptions,
    Constructs,
    ItemOptions,
    RunOptions,
    Settings,
    Suspect,
    VerdictOptions,
    as_columns,
    as_constructs,
    check_keywords,
    from_keywords,
)
from lc_core.base.stored import added_in, dump_stored, load_stored
from lc_core.base.unsettled import Unsettled, carry_unsettled, check_settled
from lc_core.base.validation import (
    LARGEST_VALUE,
    MAX_ROWS,
    MAX_SEED,
    check_alpha,
    check_bootstrap,
    check_choice,
    check_names,
    check_number,
    check_seed,
    check_whole_number,
    resamples_needed,
)
from lc_core.base.wording import (
    alpha_text,
    confidence,
    counted,
    decimal,
    for_stdout,
    fraction,
    listed,
    listing,
    number,
    number_text,
    p_statement,
    p_value,
    quoted,
    shorten,
)
lazy from lc_core.base.blas import single_blas_thread
lazy from lc_core.base.estimate import Association, Estimate
lazy from lc_core.base.lanes import (
    TILE,
    WIDTH,
    aligned_zeros,
    count_at_most,
    load,
    matrix_product,
    prefetch,
    spread,
    store,
    total,
)
lazy from lc_core.base.numeric import Floats, Ints, kernel, random_stream, summing_kernel
