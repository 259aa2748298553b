"""Everyone plays each round together, in a random matching, as in the paper's simulations."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.typing import NDArray

from models.learners.mind import NO_NAME
from models.learners.rules import Hear, Say, listen, speak
from models.simulation.compiler.native import assume
from models.simulation.name_game.matching import meet
from models.simulation.name_game.outcomes import NEVER, Goal, Runs, record, record_curves
from models.simulation.name_game.population import Population, begin, spell_out
from models.simulation.name_game.seating import Seating, take_seats


@cache
def kernel(say: Say, hear: Hear, can_settle: bool, plain: bool) -> Callable[..., None]:
    """`can_settle` says that a learner who remembers just one name can say no other. `plain` says
    that no robustness option is on, so that their code can be left out.
    """

    def vouch_for(mind: Any) -> None:
        assume(mind.size > 0)
        assume(mind.queue[0] >= 0)
        if plain:
            assume(mind.penalize)
            assume(not mind.bag)
            assume(mind.threshold_noise == 0)

    def play(
        population: Population, seating: Seating, goal: Goal, all_dice: NDArray[Any], runs: Runs
    ) -> None:
        minds, said, heard = population.minds, seating.said, seating.heard
        learners = len(minds)
        for run in range(len(all_dice)):
            dice = all_dice[run]
            begin(hear, population, dice)
            take_seats(seating, dice)
            said[learners:] = goal.new_name
            for round_ in range(goal.rounds):
                for learner in range(learners):
                    mind = minds[learner]
                    vouch_for(mind)
                    name = say(mind, dice) if plain else speak(say, mind, dice)
                    said[learner] = name if can_settle else spell_out(name, population, mind, dice)
                adopters = record(runs, run, goal, round_, said[:learners])
                converged = runs.converged_round[run] != NEVER
                if converged and not (goal.curves or goal.tipping or goal.late):
                    break  # nothing that is wanted can still change
                agreed = adopters == learners if goal.tipping else converged
                if can_settle and agreed and not goal.curves and _know_only(minds, said[0]):
                    if goal.late:
                        runs.leading_share[run] += min((goal.rounds - 1 - round_) / goal.late, 1)
                    break
                meet(seating, round_, dice)
                for learner in range(learners):
                    own, other = said[learner], heard[learner]
                    assume(own > NO_NAME)
                    if other > NO_NAME:
                        vouch_for(minds[learner])
                        listen(hear, minds[learner], own, other, dice)
                if goal.curves:
                    record_curves(runs, run, round_, said[:learners], heard)

    return play


def _know_only(minds: NDArray[Any], name: int) -> bool:
    for mind in minds:  # noqa: SIM110, since numba takes no generator here
        if mind.counts[name] != mind.size:
            return False
    return True
