"""Figures for lesson 5a, on what an inspection result means."""

import numpy as np
from matplotlib.axes import Axes

import phmlib
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, RED, Panel, figure, log_slider, slider
from phmlib.validation import Floats

CRACK_RATE, POD, FALSE_CALL = 1e-4, 0.95, 0.01  # the lesson's made-up probe
Point = tuple[float, float]


def _box(ax: Axes, at: Point, text: str, colour: str = GREY, width: float = 1) -> None:
    frame = {"boxstyle": "round,pad=0.45", "facecolor": "white", "edgecolor": colour, "linewidth": width}
    ax.text(*at, text, ha="center", va="center", bbox=frame, zorder=3)


def _branch(ax: Axes, start: Point, end: Point, chance: float) -> None:
    ax.plot(*zip(start, end, strict=True), color=GREY, linestyle="-", linewidth=1.2)
    middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    ax.text(*middle, f"× {chance:g}", ha="center", va="center", backgroundcolor="white")


@figure(
    Panel("", "", xlim=(0, 8), ylim=(-0.45, 2.3)),
    alt="A tree splits a million wheels into 100 cracked and 999,900 sound. The cracked give 95 hits and 5 "
    "clears; the sound give 9,999 hits and 989,901 clears.",
    height=3.2,
)
def tree_of_counts(ax: Axes) -> None:
    ax.set_axis_off()
    fleet, root = 1_000_000, (4, 2)
    _box(ax, root, f"{fleet:,} wheels")
    for x, state, share, hit in ((2, "cracked", CRACK_RATE, POD), (6, "sound", 1 - CRACK_RATE, FALSE_CALL)):
        _branch(ax, root, (x, 1), share)
        _box(ax, (x, 1), f"{fleet * share:,.0f} {state}")
        _branch(ax, (x, 1), (x - 1, -0.1), hit)
        _box(ax, (x - 1, -0.1), f"{fleet * share * hit:,.0f} hits", RED if state == "cracked" else BLUE, 3)
        _branch(ax, (x, 1), (x + 1, -0.1), 1 - hit)
        _box(ax, (x + 1, -0.1), f"{fleet * share * (1 - hit):,.0f} clear")


SIDE, SHELF = 100, 40  # wheels in a row of the yard, and in a row of the cage
# The cracked are counted off from one end of this order and the false calls from the other.
PLACES = np.random.default_rng(5).permutation(SIDE**2)


def _yard(yard: Axes, cage: Axes) -> None:
    yard.plot(*np.divmod(PLACES, SIDE), ".", color="0.75", markersize=1.5, label="Sound, clear")
    for ax in (yard, cage):
        ax.set_axis_off()


@figure(
    Panel("", "", xlim=(-2, SIDE + 1), ylim=(-2, SIDE + 1), title="10,000 wheels in the yard"),
    Panel("", "", xlim=(-1, SHELF), ylim=(24, -1), title="Those with a hit, moved to the cage"),
    alt="A crowd of 10,000 wheels with the hits marked, and beside it the hits alone, lined up. At the start "
    "one is cracked and a hundred are sound.",
    controls={
        "rate": log_slider("Share of wheels cracked", 1e-4, 0.05, start=CRACK_RATE),
        "false_call": log_slider("False-call rate", 1e-4, 0.05, start=FALSE_CALL),
        "pod": slider("Probability of detection", 0.5, 1, step=0.05, start=POD),
    },
    backdrop=_yard,
    height=4.4,
)
def crowd(yard: Axes, cage: Axes, rate: float, false_call: float, pod: float) -> str:
    cracked = round(PLACES.size * rate)
    found, false = round(cracked * pod), round((PLACES.size - cracked) * false_call)
    for places, first, marker, colour, size, label in (
        (PLACES[::-1][:false], found, "o", BLUE, 3, "Sound, hit"),
        (PLACES[:found], 0, "X", RED, 6, "Cracked, hit"),
    ):
        yard.plot(*np.divmod(places, SIDE), marker, color=colour, markersize=size, mew=0, label=label)
        row, column = np.divmod(first + np.arange(places.size), SHELF)
        cage.plot(column, row, marker, color=colour, markersize=size + 2, mew=0)
    yard.plot(*np.divmod(PLACES[found:cracked], SIDE), "^", color=BLACK, markersize=5, label="Cracked, clear")
    posterior = phmlib.crack_probability(rate, pod, false_call)
    real, accused = (
        f"{count:.{2 if count < 10 else 0}f}"  # half a wheel on average must not read as none
        for count in (PLACES.size * rate * pod, PLACES.size * (1 - rate) * false_call)
    )
    return f"In the cage, on average: {real} cracked, {accused} sound.  P(crack | hit) = {posterior:.2%}"


RATES = np.geomspace(1e-5, 1, 120)[:-1]


def _one_in(probability: float) -> str:
    if probability in (0, 1):
        return f"{probability:.0f}"
    return f"1 in {float(f'{1 / probability:.3g}'):,.0f}"


def _no_news(ax: Axes) -> None:
    ax.set_yscale("symlog", linthresh=1e-7)  # logarithmic, but with a place for zero
    ax.set_yticks([0, 1e-6, 1e-4, 1e-2, 1], ["0", "1 in a million", "1 in 10,000", "1 in 100", "1"])
    ax.plot(RATES, RATES, color=GREY, linestyle=":", label="Not inspected")


@figure(
    Panel(
        "Prior probability of a crack", "Posterior probability", xscale="log", xlim=(1e-5, 1), ylim=(-4e-8, 2)
    ),
    alt="Posterior against prior on logarithmic axes. A hit lifts the line by a factor of about 95 and a "
    "clear lowers it by about 20, until each bends toward certainty.",
    controls={
        "pod": slider("Probability of detection", 0.5, 1, step=0.01, start=POD),
        "false_call": slider("False-call rate", 0, 0.05, step=0.001, start=FALSE_CALL),
    },
    backdrop=_no_news,
)
def hit_and_clear(ax: Axes, pod: float, false_call: float) -> str:
    ours = []
    for hits, colour, dashes, label in ((1, RED, "-", "After a hit"), (0, GREEN, "--", "After a clear")):
        curve = phmlib.crack_probability(RATES, pod, false_call, hits=hits, clears=1 - hits)
        ax.plot(RATES, curve, color=colour, linestyle=dashes, label=label)
        ours.append(float(phmlib.crack_probability(CRACK_RATE, pod, false_call, hits=hits, clears=1 - hits)))
    ax.plot([CRACK_RATE] * 2, np.array(ours), "o", color=BLACK, label="Our fleet")
    return f"Our fleet: {_one_in(ours[0])} after a hit,  {_one_in(ours[1])} after a clear"


@figure(
    Panel("Age at inspection (h)", "Probability of a crack", xlim=(0, 5000), ylim=(-0.04, 1.04)),
    alt="The share of wheels found cracked rises with age from 0 to about 0.6. A hit would lift it above 0.85 "
    "in every group but the youngest, and a clear would bring it below 0.09.",
)
def wheels_by_age(ax: Axes) -> None:
    wheels = phmlib.datasets.load("turbine_wheels")
    age, share = wheels["age_h"], (wheels["cracked"] / wheels["inspected"]).to_numpy()
    after_hit = phmlib.crack_probability(share, POD, FALSE_CALL)
    after_clear = phmlib.crack_probability(share, POD, FALSE_CALL, hits=0, clears=1)
    ax.vlines(age, after_clear, after_hit, color=GREY, linewidth=0.8)
    ax.plot(age, share, "o", color=BLUE, label="Share found cracked")
    ax.plot(age, after_hit, "^", color=RED, label="After a hit")
    ax.plot(age, after_clear, "v", color=GREEN, label="After a clear")


def _answer_for_each_rate(ax: Axes) -> None:
    rates = np.geomspace(5e-7, 0.2, 200)
    ax.plot(
        rates, phmlib.crack_probability(rates, POD, FALSE_CALL), color=GREY, label="If the rate were known"
    )


@figure(
    Panel("Crack rate", "P(crack | hit)", xscale="log", xlim=(5e-7, 0.2), ylim=(-0.04, 1)),
    alt="An S-shaped curve of posterior against crack rate, with two experts marked on it. The right answer "
    "lies on the curve at their mean rate, and the average of their answers lies below it.",
    controls={"gloomy": log_slider("The pessimist's crack rate", 1e-4, 0.1, start=1e-3)},
    backdrop=_answer_for_each_rate,
)
def two_experts(ax: Axes, gloomy: float) -> str:
    rates = np.array([1e-6, gloomy])
    answers = phmlib.crack_probability(rates, POD, FALSE_CALL)
    right, averaged = phmlib.crack_probability(rates.mean(), POD, FALSE_CALL), np.mean(answers)
    ax.plot(rates, answers, "o", color=BLUE, markersize=8, label="The two experts")
    ax.plot(rates.mean(), right, "D", color=ORANGE, markersize=8, label="Answer at their mean rate")
    ax.axhline(float(averaged), color=RED, linestyle="--", linewidth=1.3, label="Mean of their answers")
    return f"Answer at their mean rate {right:.2%},  mean of their answers {averaged:.2%}"


SCANS = np.arange(1, 7)


def _after_repeated_hits(scratched: float) -> Floats:
    """P(crack) after each number of hits, if a share of the sound wheels have a crack-like scratch."""
    noise = (FALSE_CALL - scratched * POD) / (1 - scratched)  # keeps one scan's false-call rate as it was
    prior = [CRACK_RATE, (1 - CRACK_RATE) * scratched, (1 - CRACK_RATE) * (1 - scratched)]
    return np.array([phmlib.bayes_rule(prior, np.array([POD, POD, noise]) ** n).posterior[0] for n in SCANS])


def _independent_scans(ax: Axes) -> None:
    ax.plot(SCANS, _after_repeated_hits(0), "s--", color=GREY, label="If the scans were independent")


@figure(
    Panel("Hits in a row on the same wheel", "Probability of a crack", xlim=(0.8, 6.2), ylim=(-0.04, 1.04)),
    alt="Independent hits take the probability of a crack to nearly 1 by the third scan. With scratches in "
    "the fleet it stays at 2%, however many hits there are.",
    controls={"per_10000": slider("Scratched wheels in 10,000 sound ones", 0, 100, step=1, start=50)},
    backdrop=_independent_scans,
)
def scanning_again(ax: Axes, per_10000: int) -> str:
    posterior = _after_repeated_hits(per_10000 / 10_000)
    ax.plot(SCANS, posterior, "o-", color=RED, label="Allowing for scratches")
    six = "over 99.99%" if posterior[-1] > 0.9999 else f"{posterior[-1]:.2%}"
    return f"One hit {posterior[0]:.2%},  two hits {posterior[1]:.2%},  six hits {six}"


@figure(
    Panel("", "", xlim=(0, 10), ylim=(-1.7, 1.7)),
    alt="Four boxes. An arrow runs from overload to crack, and two run from crack to probe and to ultrasound.",
    height=2.4,
)
def wheel_network(ax: Axes) -> None:
    ax.set_axis_off()
    _box(ax, (1.2, 0), "Overload\nfrom service logs")
    _box(ax, (4.6, 0), "Crack\nfrom stress analysis", RED, 2)
    _box(ax, (8.5, 1), "Probe hits twice\nfrom trials")
    _box(ax, (8.5, -1), "Ultrasound echo\nfrom trials")
    for start, end in (((2.35, 0), (3.35, 0)), ((5.85, 0.2), (7.25, 0.9)), ((5.85, -0.2), (7.25, -0.9))):
        ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": BLACK, "linewidth": 1.5})
