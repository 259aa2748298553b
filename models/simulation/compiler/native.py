"""What stands in for Python's objects in compiled code: records for minds and dice."""

from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload, overload_method

from models.learners.mind import Mind, close_gap

SOURCE = Path(__file__).read_bytes()
REPLACED = [close_gap]

NAME = np.int16
LANES = 16  # names that the processor handles at once
DICE = np.dtype([("state", np.uint64)])

_method = partial(overload_method, types.Record, forceinline=True, strict=False)


def mind_record(memory: int, names: int) -> np.dtype[np.void]:
    """Room comes in big steps, because each new layout is compiled afresh."""
    numbers = {int: np.int64, float: np.float64, bool: np.bool_}
    layout: list[Any] = [(f.name, numbers[f.type]) for f in fields(Mind) if f.type in numbers]
    layout += [("rule", np.int64)]  # which one, in a mixed population
    layout += [("queue", NAME, _room(memory, 64) + LANES), ("counts", NAME, _room(names, 256))]
    return np.dtype(layout, align=True)


def _room(needed: int, least: int) -> int:
    return least if needed <= least else _room(needed, 4 * least)


@_method("bits")
def _bits(dice: Any) -> Any:
    def bits(dice: Any) -> Any:
        """The top 32 bits of Steele, Lea and Flood's SplitMix64."""
        dice.state += np.uint64(0x9E3779B97F4A7C15)
        mixed = (dice.state ^ (dice.state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return np.int64(mixed >> np.uint64(32))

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


@overload(close_gap, jit_options={"forceinline": True, "_nrt": False}, strict=False)
def _close_gap(queue: Any, left: Any, name: Any) -> Any:
    def by_lanes(queue: Any, left: Any, name: Any) -> None:
        gap, start = _shift_lanes(queue, 0, name, LANES), LANES
        while start < left:
            gap = _shift_lanes(queue, start, name, 0 if gap < LANES else LANES)
            start += LANES

    return by_lanes


@intrinsic
def _shift_lanes(typing: Any, queue: Any, start: Any, name: Any, latest: Any) -> Any:
    """Among the LANES places from `start`, move names down onto the first that holds `name`, or
    onto place `latest` if that is sooner. Returns that place. A loop takes several times as long.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, start, name, latest = arguments
        lane = context.get_value_type(queue.dtype)
        vector, word = ir.VectorType(lane, LANES), start.type
        data = context.make_array(queue)(context, builder, array).data
        here, later = (
            builder.bitcast(builder.gep(data, [place]), vector.as_pointer())
            for place in (start, builder.add(start, word(1)))
        )

        def spread(value: Any) -> Any:
            one = builder.insert_element(vector(None), builder.trunc(value, lane), word(0))
            return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), LANES)(None))

        old, moved = builder.load(here, align=2), builder.load(later, align=2)
        found = builder.bitcast(builder.icmp_signed("==", old, spread(name)), ir.IntType(LANES))
        marks = builder.or_(builder.zext(found, word), builder.shl(word(1), latest))
        gap = builder.cttz(marks, ir.IntType(1)(1))
        past = builder.icmp_signed(">=", vector([*map(lane, range(LANES))]), spread(gap))
        builder.store(builder.select(past, moved, old), here, align=2)
        return gap

    return types.int64(queue, types.int64, types.int64, types.int64), generate
