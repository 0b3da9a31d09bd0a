"""Operations on 64 bytes at a time, which LLVM turns into the widest instructions that a CPU has.

Each is written twice: in plain Python, which says what it does and runs when Numba is turned off,
and as LLVM instructions, since loops as short as these are not vectorised by themselves.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from sqlmine.runtime.kernels.compiling import Array

WORDS, NUMBERS = 8, 16  # of 64 and of 32 bits, in a vector
_OF_WORDS, _OF_NUMBERS = (
    ir.VectorType(ir.IntType(64), WORDS),
    ir.VectorType(ir.IntType(32), NUMBERS),
)


@cache
def steps_per_vector() -> int:
    """About how much longer this CPU takes to count a vector's bits than the best ones do."""
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()
    if "+avx512vpopcntdq" in features:
        return 1
    if "+avx2" in features:
        return 2
    return 4 if triple.startswith(("aarch64", "arm64")) else 12


@cache
def extracts_bits() -> bool:
    """Whether `extract_bits` is one quick instruction here. Elsewhere it must not be called."""
    _, cpu, features = cpu_target.target_context.codegen().magic_tuple()
    return "+bmi2" in features and cpu not in ("bdver4", "znver1", "znver2")


def _compiled_as[F: Callable[..., Any]](instructions: Callable[..., Any]) -> Callable[[F], F]:
    """`instructions` gets a builder, a pointer for each array, and 64 bits for each number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            context.make_array(type_)(context, builder, value).data
            if isinstance(type_, types.Array)
            else context.cast(builder, value, type_, types.int64)
            for type_, value in zip(signature.args, arguments, strict=True)
        ]
        return instructions(builder, *values) or ir.IntType(64)(0)

    def decorate(function: F) -> F:
        if numba.config.DISABLE_JIT:
            return function

        def typed(_: Any, *arguments: Any) -> Any:
            return types.int64(*arguments), generate

        # Numba reads the number of arguments from the signature.
        parameters = inspect.signature(function).parameters.values()
        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        typed.__signature__ = inspect.Signature([context, *parameters])  # type: ignore[attr-defined]
        typed.__name__ = function.__name__
        return cast(F, intrinsic(typed))

    return decorate


def _at(builder: Any, array: Any, position: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(array, [position]), vector.as_pointer())


def _call(builder: Any, name: str, gives: Any, *arguments: Any) -> Any:
    type_ = ir.FunctionType(gives, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, type_, name), arguments)


def _both(builder: Any, words: Any, one: Any, other: Any, offset: Any) -> Any:
    vectors = (_at(builder, words, builder.add(row, offset), _OF_WORDS) for row in (one, other))
    return builder.and_(*(builder.load(vector, align=8) for vector in vectors))


def _shared_bits(builder: Any, words: Any, one: Any, other: Any, width: Any) -> Any:
    totals = cgutils.alloca_once_value(builder, _OF_WORDS(None))
    with cgutils.for_range_slice(builder, width.type(0), width, width.type(WORDS)) as (offset, _):
        ones = _call(
            builder, "llvm.ctpop.v8i64", _OF_WORDS, _both(builder, words, one, other, offset)
        )
        builder.store(builder.add(builder.load(totals), ones), totals)
    return _call(builder, "llvm.vector.reduce.add.v8i64", width.type, builder.load(totals))


def _intersect(
    builder: Any, words: Any, one: Any, other: Any, width: Any, target: Any, at: Any
) -> None:
    with cgutils.for_range_slice(builder, width.type(0), width, width.type(WORDS)) as (offset, _):
        place = _at(builder, target, builder.add(at, offset), _OF_WORDS)
        builder.store(_both(builder, words, one, other, offset), place, align=8)


def _extract(builder: Any, word: Any, mask: Any) -> Any:
    return (
        _call(builder, "llvm.x86.bmi.pext.64", word.type, word, mask) if extracts_bits() else word
    )


def _copy(builder: Any, source: Any, start: Any, target: Any, at: Any) -> None:
    numbers = builder.load(_at(builder, source, start, _OF_NUMBERS), align=4)
    builder.store(numbers, _at(builder, target, at, _OF_NUMBERS), align=4)


def _before(builder: Any, array: Any, start: Any, number: Any) -> Any:
    lane, zeros = _OF_NUMBERS.element, _OF_NUMBERS(None)
    in_first_lane = builder.insert_element(zeros, builder.trunc(number, lane), lane(0))
    wanted = builder.shuffle_vector(in_first_lane, zeros, zeros)
    numbers = builder.load(_at(builder, array, start, _OF_NUMBERS), align=4)
    matches = builder.bitcast(builder.icmp_unsigned(">=", numbers, wanted), ir.IntType(NUMBERS))
    return builder.zext(builder.cttz(matches, cgutils.false_bit), number.type)


def _prefetch(builder: Any, array: Any, position: Any) -> None:
    address = builder.bitcast(builder.gep(array, [position]), cgutils.voidptr_t)
    to_read, into_every_cache, as_data = map(cgutils.int32_t, (0, 3, 1))
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, to_read, into_every_cache, as_data)


@_compiled_as(lambda builder, word: builder.ctpop(word))
def ones_in(word: int) -> int:
    return int(word).bit_count()


@_compiled_as(_shared_bits)
def shared_bits(words: Array, one: int, other: int, width: int) -> int:
    """The bits that two runs of words share. The width is a multiple of WORDS."""
    return sum(int(words[one + at] & words[other + at]).bit_count() for at in range(width))


@_compiled_as(_intersect)
def intersect(words: Array, one: int, other: int, width: int, target: Array, at: int) -> None:
    """Write those bits elsewhere."""
    target[at : at + width] = words[one : one + width] & words[other : other + width]


@_compiled_as(_extract)
def extract_bits(word: int, mask: int) -> int:
    """The word's bits where the mask has ones, side by side, as a signed number."""
    places = [place for place in range(64) if int(mask) >> place & 1]
    bits = sum((int(word) >> place & 1) << at for at, place in enumerate(places))
    return int(np.uint64(bits).view(np.int64))


@_compiled_as(_copy)
def copy_numbers(source: Array, start: int, target: Array, at: int) -> None:
    """Always NUMBERS of them, for which both arrays must have room."""
    numbers = source[start : start + NUMBERS]
    target[at : at + len(numbers)] = numbers


@_compiled_as(_before)
def numbers_before(array: Array, start: int, number: int) -> int:
    """Of the NUMBERS from `start` on, how many come before the first that is this or more."""
    return [*(array[start : start + NUMBERS] >= number), True].index(True)


@_compiled_as(_prefetch)
def prefetch(array: Array, position: int) -> None:
    """Start to load what will soon be read."""
