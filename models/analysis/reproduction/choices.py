"""Figs. 2 and 3 of the threshold paper, and its other numbers on people's choices of name."""

import numpy as np
import pandas as pd

from models.analysis.name_game.published import TIPPING_STUDY
from models.analysis.name_game.thresholds import threshold
from models.analysis.name_game.trials import Trials
from models.analysis.reproduction import authors_way
from models.analysis.reproduction.claims import Claim, number

TIE_CHECK = (
    "Ties are left out of optimize's score. The authors' code looks for one between the two names "
    "heard last, and we between the two most frequent."
)
SWEPT = range(8, 27)


def coordination(trials: Trials) -> list[Claim]:
    curve, sweep = trials.around_threshold, trials.threshold_sweep
    offset = curve["rounds_since"]
    before, after = (
        rows["matched"].sum() / rows["choices"].sum()
        for rows in (curve[offset <= -10], curve[offset >= 0])
    )
    count = threshold(trials.memory)
    since = trials.crossings.rounds_since(count)
    early = trials.moves.loc[since.index[since.between(-20, -10)], "said_leader"]
    at = sweep.set_index("threshold").loc[count]
    peaks = ", then ".join(map(str, sweep.nsmallest(2, "change")["threshold"]))
    return [
        Claim("Matches, 20 to 10 rounds before", "below 50%", f"{before:.1%}", before < 0.5),
        number("Matches in the 20 rounds after", "80%", after),
        number("Optimize's accuracy, 20 to 10 rounds before", "31%", early.mean()),
        Claim(
            "Change of slope at the threshold",
            "a fall",
            "{change:.3f} ({change_low:.3f} to {change_high:.3f})".format(**at),
            bool(at["change_high"] < 0),
        ),
        Claim("Thresholds with the largest fall", "7, then 8", peaks, peaks == "7, then 8"),
    ]


def prediction(trials: Trials) -> list[Claim]:
    choices = _with_verdicts(trials)
    late = choices[choices["round"] > trials.memory]
    below, late_below = (rows[~rows["tp_committed"]] for rows in (choices, late))
    tipping = choices[choices["network"].str.startswith(TIPPING_STUDY)]
    return [
        number("Choices by people", "24,464", len(choices)),
        _best_at_every_size(trials),
        _accuracy("tp, after round 12", "87.9%", late, "tp"),
        _accuracy("imitate, after round 12", "81.1%", late, "imitate"),
        _accuracy("optimize, after round 12", "75.2%", late, "optimize"),
        _luce("luce, after round 12", "53.4%", late),
        number("Choices on which tp commits", "8,893", int(choices["tp_committed"].sum())),
        _accuracy("optimize below the threshold, after round 12", "59.1%", late_below, "optimize"),
        number(
            "Choices on which only optimize commits",
            "10,630",
            int(below["optimize_committed"].sum()),
        ).because(TIE_CHECK, int(below["authors_committed"].sum())),
        _accuracy("tp, 2018 trials", "89%", tipping, "tp"),
        _accuracy("imitate, 2018 trials", "79%", tipping, "imitate"),
        _accuracy("optimize, 2018 trials", "77%", tipping, "optimize"),
        _luce("luce, 2018 trials", "53.9%", tipping),
        _accuracy(
            "optimize below the threshold, 2018 trials",
            "60%",
            tipping[~tipping["tp_committed"]],
            "optimize",
        ),
    ]


def memory_use(trials: Trials) -> list[Claim]:
    choices, use = trials.choices, trials.early_use
    early = choices[(choices["round"] <= trials.memory) & (choices["leader"] > choices["second"])]
    early = early[early["leader"] < threshold(trials.memory)]
    theirs = authors_way.below_threshold(choices, trials.memory)
    subset = (
        "The text speaks of the first 12 rounds, which is what we count. The authors' code takes "
        f"{len(theirs):,} choices from all rounds, in which the leader has at least four copies "
        "(three in a full memory) and is below the threshold for the entries held so far."
    )
    short, switches = trials.just_below.iloc[-1], trials.switches.iloc[0]
    return [
        number(
            "Correlation of memory and use",
            "0.84",
            use["share_of_memory"].corr(use["share_of_use"]),
        ).because(
            "These are different measures. We relate each person's choice to their own memory. The "
            "authors' code pools all memories and answers in a study and round, and ranks names by "
            "use. We have not recovered their exact figure."
        ),
        number("The leader's share of memory, early", "48%", _share(early)).because(
            subset, _share(theirs)
        ),
        number("The leader's share of use, early", "61%", early["said_leader"].mean()).because(
            subset, theirs["said_leader"].mean()
        ),
        number("Switches of name", "5,029", int(switches["of"])),
        number("Switches back to an earlier name", "51%", switches["share"]),
        number("Choices at 7 of 12, 2018 trials", "949", int(short["choices"])).because(
            "The paper's count is of those that kept the leading name, and not of all of them.",
            int(short["choices"] - short["other_name"]),
        ),
        number("Another name said at 7 of 12", "29%", short["share"]),
    ]


def _with_verdicts(trials: Trials) -> pd.DataFrame:
    verdicts = [replay.add_prefix(f"{model}_") for model, replay in trials.replays.items()]
    commits = authors_way.optimize_commits(trials.moves, trials.memory)
    return trials.choices.join(pd.concat(verdicts, axis=1)).assign(authors_committed=commits)


def _accuracy(quantity: str, paper: str, rows: pd.DataFrame, model: str) -> Claim:
    claim = number(quantity, paper, rows.loc[rows[f"{model}_committed"], f"{model}_hit"].mean())
    if model != "optimize":
        return claim
    return claim.because(TIE_CHECK, rows.loc[rows["authors_committed"], "said_leader"].mean())


def _luce(quantity: str, paper: str, rows: pd.DataFrame) -> Claim:
    """The paper scored random draws. Ours is their exact expectation."""
    chance = rows["luce_chance"]
    return number(
        quantity, paper, chance.mean(), np.sqrt((chance * (1 - chance)).sum()) / len(rows)
    )


def _best_at_every_size(trials: Trials) -> Claim:
    table = trials.by_memory.query("memory in @SWEPT")
    best = table.pivot_table("accuracy", "memory", "model").idxmax(axis=1).unique()
    quantity = "Most accurate when committed, memory 8 to 26"
    return Claim(quantity, "tp", ", ".join(best), list(best) == ["tp"])


def _share(choices: pd.DataFrame) -> float:
    return float((choices["leader"] / choices["size"]).mean())
