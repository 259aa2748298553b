"""What stands in for Python's objects in compiled code: records for minds and dice."""

from collections.abc import Iterable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload, overload_method

from models.errors import InputError
from models.learners.dice import pick
from models.learners.mind import Mind, clear, close_gap, is_whole, name_fields, own_fields

SOURCE = Path(__file__).read_bytes()
REPLACED: list[Any] = [clear, close_gap, pick]

NAME = np.int16
LANES = 16  # names that the processor handles at once
DICE = np.dtype([("state", np.uint64)])

_method = partial(overload_method, types.Record, forceinline=True, strict=False)
_replacement = partial(overload, jit_options={"forceinline": True, "_nrt": False}, strict=False)


def mind_record(memory: int, names: int, kinds: Iterable[type[Mind]] = ()) -> np.dtype[np.void]:
    """Fit for any of these kinds of mind. Room comes in big steps: each layout compiles afresh."""
    numbers, room = {int: np.int64, float: np.float64, bool: np.bool_}, _room(names, 256)
    layout: list[Any] = [(f.name, numbers[f.type]) for f in fields(Mind) if f.type in numbers]
    layout += [("rule", np.int64)]  # which one, in a mixed population
    for kind in kinds:
        for one in own_fields(kind):
            shape = (room,) if one.name in name_fields(kind) else ()
            entry = (one.name, np.int64 if is_whole(one) else np.float64, shape)
            if entry not in layout and one.name in (name for name, *_ in layout):
                raise InputError(f"two of these rules keep {one.name}, in different ways")
            layout += [entry] * (entry not in layout)
    layout += [("queue", NAME, _room(memory, 64) + LANES), ("counts", NAME, room)]
    return np.dtype(layout, align=True)


def fill(records: Any, mind: Mind) -> None:
    """Give these records the options of an empty mind."""
    for one in fields(mind):
        if not isinstance(value := getattr(mind, one.name), list):
            records[one.name] = value


def _room(needed: int, least: int) -> int:
    return least if needed <= least else _room(needed, 4 * least)


@intrinsic
def _assume(typing: Any, fact: Any) -> Any:
    """Lets the compiler drop the branches and sign checks that this fact settles."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.assume(arguments[0])
        return context.get_dummy_value()

    return types.none(types.boolean), generate


assume: Any = _assume


@intrinsic
def _fold_product(typing: Any, a: Any, b: Any) -> Any:
    """The two halves of the 128-bit product, joined by exclusive or."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide, word = ir.IntType(128), ir.IntType(64)
        product = builder.mul(*(builder.zext(factor, wide) for factor in arguments))
        return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), word)

    return types.uint64(types.uint64, types.uint64), generate


@_method("bits")
def _bits(dice: Any) -> Any:
    def bits(dice: Any) -> Any:
        """The top 32 bits of Wang Yi's generator, wyrand."""
        state = dice.state + np.uint64(0xA0761D6478BD642F)
        dice.state = state
        return np.int64(
            _fold_product(state, state ^ np.uint64(0xE7037ED1A0B428DB)) >> np.uint64(32)
        )

    return bits


@_method("roll")
def _roll(dice: Any, sides: Any) -> Any:
    return lambda dice, sides: np.int64(np.uint64(dice.bits() * sides) >> np.uint64(32))


@_method("flip")
def _flip(dice: Any, chance: Any) -> Any:
    return lambda dice, chance: dice.bits() < chance * 2.0**32


@_method("uniform")
def _uniform(dice: Any) -> Any:
    return lambda dice: (dice.bits() + 0.5) / 2.0**32


@_replacement(pick)
def _pick(dice: Any, options: Any) -> Any:
    if isinstance(dice, types.Record) and dice.dtype == DICE:  # a spare roll beats a branch
        return lambda dice, options: dice.roll(options)
    return pick


@_replacement(clear)
def _clear(mind: Any) -> Any:
    def four_at_once(mind: Any) -> None:
        """Going past the end does no harm, and spares short lists a loop of unknown length."""
        queue, counts = mind.queue, mind.counts
        a, b, c, d = (
            np.uint16(queue[0]),
            np.uint16(queue[1]),
            np.uint16(queue[2]),
            np.uint16(queue[3]),
        )
        counts[a] = counts[b] = counts[c] = counts[d] = 0
        for place in range(4, mind.size):
            counts[queue[place]] = 0
        mind.size = 0

    return four_at_once


@_replacement(close_gap)
def _close_gap(queue: Any, left: Any, name: Any) -> Any:
    def by_lanes(queue: Any, left: Any, name: Any) -> None:
        passed, start = _shift_lanes(queue, 0, name, False), LANES
        while start < left:
            passed = _shift_lanes(queue, start, name, passed)
            start += LANES

    return by_lanes


@intrinsic
def _shift_lanes(typing: Any, queue: Any, start: Any, name: Any, passed: Any) -> Any:
    """Among the LANES places from `start`, move names down onto the first that holds `name`.

    If that was `passed` already, all move. Returns whether it is now. A loop is much slower.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, start, name, passed = arguments
        lane, word = context.get_value_type(queue.dtype), start.type
        vector, places = ir.VectorType(lane, LANES), ir.VectorType(ir.IntType(32), LANES)
        data = context.make_array(queue)(context, builder, array).data
        here, later = (
            builder.bitcast(builder.gep(data, [place]), vector.as_pointer())
            for place in (start, builder.add(start, word(1)))
        )
        old, moved = builder.load(here, align=2), builder.load(later, align=2)
        name = builder.insert_element(vector(None), builder.trunc(name, lane), word(0))
        found = builder.icmp_signed("==", old, builder.shuffle_vector(name, name, places(None)))
        moves = builder.sext(found, vector)
        for sources in _SPREADS:
            order = places([places.element(source) for source in sources])
            moves = builder.or_(moves, builder.shuffle_vector(moves, vector(None), order))
        moves = builder.icmp_signed("<", moves, vector(None))
        shifted = builder.select(passed, moved, builder.select(moves, moved, old))
        builder.store(shifted, here, align=2)
        return builder.or_(passed, builder.extract_element(moves, word(LANES - 1)))

    return types.boolean(queue, types.int64, types.int64, types.boolean), generate


# Each lane looks at an earlier one, or at a zero (LANES), until a mark has reached all later lanes.
# These steps are single instructions, as they keep to half a vector until the last.
_SPREADS = [
    *([at - step if at % 8 >= step else LANES for at in range(LANES)] for step in (1, 2, 4)),
    [LANES] * 8 + [7] * 8,
]
