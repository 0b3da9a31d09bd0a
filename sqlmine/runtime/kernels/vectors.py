"""Operations on 64 bytes at a time, which LLVM turns into the widest instructions that a CPU has.

Each is written twice: in plain Python, which says what it does and runs when Numba is turned off,
and as LLVM instructions, since loops as short as these are not vectorised by themselves.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from sqlmine.runtime.kernels.compiling import Array

F = TypeVar("F", bound=Callable[..., Any])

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
    return 4 if "+avx2" in features or triple.startswith(("aarch64", "arm64")) else 12


def _compiled_as(instructions: Callable[..., Any]) -> Callable[[F], F]:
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


def _call(builder: Any, name: str, gives: Any, argument: Any) -> Any:
    type_ = ir.FunctionType(gives, [argument.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, type_, name), [argument])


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


def _copy(builder: Any, source: Any, start: Any, target: Any, at: Any) -> None:
    numbers = builder.load(_at(builder, source, start, _OF_NUMBERS), align=4)
    builder.store(numbers, _at(builder, target, at, _OF_NUMBERS), align=4)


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


@_compiled_as(_copy)
def copy_numbers(source: Array, start: int, target: Array, at: int) -> None:
    """Always NUMBERS of them, for which both arrays must have room."""
    target[at : at + NUMBERS] = source[start : start + NUMBERS]
