import numpy as np
import pytest

from phmlib.network import Network, Node
from tests.truth import example_inputs

CRACK_TABLE = {(True, True): 0.6, (True, False): 0.3, (False, True): 0.1, (False, False): 0.01}
PART = Network(
    [
        Node("overload", 0.2),
        Node("corrosion", 0.4),
        Node("crack", CRACK_TABLE, parents=["overload", "corrosion"]),
        Node("hit", {True: 0.9, False: 0.0}, parents="crack"),
    ]
)


def test_two_sensors_multiply_the_odds():
    case = example_inputs("bayes.nde")
    sensors = [Node(name, {True: case["pod"], False: case["pfa"]}, "crack") for name in "ab"]
    posterior = Network([Node("crack", case["prior"]), *sensors]).probability("crack", {"a": True, "b": True})
    odds = case["prior"] / (1 - case["prior"]) * (case["pod"] / case["pfa"]) ** 2
    assert posterior == pytest.approx(odds / (1 + odds))


def test_a_joint_entry_is_the_product_of_the_tables():
    state = {"overload": True, "corrosion": False, "crack": True, "hit": False}
    assert PART.probability(state) == pytest.approx(0.2 * 0.6 * 0.3 * 0.1)


def test_queries_match_a_simulated_fleet():
    u = np.random.default_rng(4).random((4, 400_000))
    overload, corrosion = u[0] < 0.2, u[1] < 0.4
    hit = (u[2] < np.where(overload, np.where(corrosion, 0.6, 0.3), np.where(corrosion, 0.1, 0.01))) & (
        u[3] < 0.9
    )
    assert PART.probability("hit") == pytest.approx(hit.mean(), abs=0.002)
    assert PART.probability("overload", {"hit": True}) == pytest.approx(overload[hit].mean(), abs=0.008)
    explained_away = PART.probability("overload", {"hit": True, "corrosion": True})
    assert explained_away == pytest.approx(overload[hit & corrosion].mean(), abs=0.008)


def test_an_observed_event_is_certain():
    assert PART.probability("hit", {"hit": True}) == 1
    assert PART.probability("hit", {"hit": False}) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Node("a", 20), "between 0 and 1"),
        (lambda: Node("a", {True: 0.5}, "b"), "needs 2"),
        (lambda: Node("a", {True: 0.5, False: 0.1}), "0 parent"),
        (lambda: Network([Node("a", 0.5), Node("a", 0.5)]), "Rename"),
        (lambda: Network([Node("a", {True: 0.5, False: 0.1}, "a")]), "listed before"),
        (lambda: Network([Node(str(i), 0.5) for i in range(17)]), "up to 16"),
        (lambda: PART.probability("crak"), "no node called"),
        (lambda: PART.probability("crack", {"hit": "no"}), "True or False"),
        (lambda: PART.probability("overload", {"hit": True, "crack": False}), "probability 0"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_sixteen_nodes_in_a_chain_match_a_power_of_the_transition_matrix():
    links = [Node(str(i), {True: 0.9, False: 0.05}, str(i - 1)) for i in range(1, 16)]
    expected = np.linalg.matrix_power([[0.95, 0.05], [0.1, 0.9]], 15)[1, 1]
    assert Network([Node("0", 0.2), *links]).probability("15", {"0": True}) == pytest.approx(expected)
    assert links[0].chance({"0": True, "1": False}) == pytest.approx(0.1)
