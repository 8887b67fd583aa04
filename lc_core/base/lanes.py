"""Eight floats that kernels add and multiply as one value.

Numba does not vectorise short loops of fixed length, which is all that the HSIC and permutation kernels
have. LLVM turns this type into whatever vector instructions the processor offers. Nothing here checks bounds.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from lc_core.base.numeric import Floats, kernel

WIDTH, TILE = 8, 4
# Without AVX-512, eight running sums of Lanes fill every register, and spilling them halves the speed.
_HAS_WIDE_REGISTERS = binding.get_host_cpu_features().get("avx512f", False)
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_LANE = ir.IntType(32)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = LanesType()


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: LanesType) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _VECTOR.as_pointer())


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_LANE, WIDTH), lanes))


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start : start + 8] of a contiguous float64 array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _LANES(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """array[start : start + 8] = lanes."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.void(array, types.intp, _LANES), build


@intrinsic
def prefetch(_: Any, array: Any, start: Any) -> Any:
    """Start bringing array[start] into the cache."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _LANE, _LANE, _LANE])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _LANE(0), _LANE(3), _LANE(1)])  # to read, to keep, as data

    return types.void(array, types.intp), build


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, ir.Undefined), args[0], _LANE(0))
        return _shuffle(builder, first, [0] * WIDTH)

    return _LANES(types.float64), build


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        for step in (4, 2, 1):
            vector = builder.fadd(vector, _shuffle(builder, vector, [lane ^ step for lane in range(WIDTH)]))
        return builder.extract_element(vector, _LANE(0))

    return types.float64(_LANES), build


@intrinsic
def count_at_most(_: Any, lanes: Any, limit: Any) -> Any:
    """How many lanes are at most their limit."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<=", *args), ir.IntType(WIDTH))
        return builder.ctpop(builder.zext(bits, cgutils.intp_t))

    return types.intp(_LANES, _LANES), build


def _define(operators: tuple[Any, ...], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args, flags=["contract"])

        return _LANES(_LANES, _LANES), build

    def implement(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        # Numba compares this signature with the lambda's, annotations included.
        return (lambda left, right: apply(left, right)) if left == right == _LANES else None

    for each in operators:
        overload(each)(implement)


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub,), "fsub")
_define((operator.mul,), "fmul")


@kernel
def aligned_zeros(size: int) -> Floats:
    """Zeros that start on a cache line: a store across two lines costs several times as much."""
    memory = np.zeros(size + WIDTH)
    start = -np.intp(memory.ctypes.data // 8) % WIDTH
    return memory[start : start + size]


@kernel
def matrix_product(left: Floats, right: Floats, out: Floats, adds: bool) -> None:
    """out = left @ right, or out += that; on small matrices faster than BLAS, which first repacks them.

    `out` has a multiple of TILE rows and of 2 × WIDTH columns, and one tile of it stays in registers.
    """
    width, across = right.shape[1], 2 if _HAS_WIDE_REGISTERS else 1
    for row in range(0, len(out), TILE):
        for column in range(0, width, across * WIDTH):
            a = b = c = d = e = f = g = h = spread(0.0)
            at = np.uintp(row)
            for inner in range(len(right)):
                first, second = spread(left[at, inner]), spread(left[at + np.uintp(1), inner])
                third, fourth = spread(left[at + np.uintp(2), inner]), spread(left[at + np.uintp(3), inner])
                low = load(right, inner * width + column)
                a, b, c, d = a + first * low, b + second * low, c + third * low, d + fourth * low
                if across == 2:
                    high = load(right, inner * width + column + WIDTH)
                    e, f, g, h = e + first * high, f + second * high, g + third * high, h + fourth * high
            for part, summed in enumerate((a, b, c, d, e, f, g, h)):
                if part < across * TILE:
                    place = (row + part % TILE) * width + column + part // TILE * WIDTH
                    store(out, place, summed + load(out, place) if adds else summed)
