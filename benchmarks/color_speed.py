"""CPU time for a run of the colour game: the simulator, against the bots' own plain Python.

python -m benchmarks.color_speed
"""

from random import Random
from time import process_time

from models.colors.rules import first_code, next_code
from models.simulation.color_guess import Scenario, draw_board, simulate

PLAIN_RUNS = 200


def plain_run(scenario: Scenario, seed: int) -> float:
    board, rule, rng = draw_board(scenario, seed), scenario.rule, Random(-seed - 1)
    codes, now = [first_code(clue, board.colors, rng) for clue in board.clues], 0.0
    while (now := now + rng.expovariate(scenario.players / scenario.mean_gap)) < scenario.seconds:
        seat = rng.randrange(scenario.players)
        seen = [codes[other] for other in board.neighbors[seat]]
        codes[seat] = next_code(rule, board.clues[seat], codes[seat], seen, board.colors, rng)
    return sum(sum(map(str.__eq__, code, board.code, strict=True)) for code in codes) / len(codes)


def main() -> None:
    scenario = Scenario.checked({})
    simulate(scenario, 1)  # load the compiled code
    start = process_time()
    accuracy = sum(plain_run(scenario, seed) for seed in range(PLAIN_RUNS)) / PLAIN_RUNS
    plain = (process_time() - start) / PLAIN_RUNS
    print(f"plain Python: {plain * 1e6:,.0f} µs a run, accuracy {accuracy:.2f}")
    for seed, runs in enumerate([1_000, 10_000, 100_000, 1_000_000]):
        start = process_time()
        accuracy = simulate(scenario, runs, seed=seed, jobs=1)["accuracy"]
        each = (process_time() - start) / runs
        print(f"{runs:,} runs: {each * 1e6:,.0f} µs, {plain / each:.0f} times, {accuracy=:.2f}")


if __name__ == "__main__":
    main()
