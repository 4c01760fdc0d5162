import random

import pytest

from jarpress.analysis.classes.places import EVERY_CLASS, Place, spread


@pytest.mark.parametrize("seed", range(20))
def test_a_class_reaches_exactly_the_places_that_a_path_lets_it_pass_to(seed):
    rng = random.Random(seed)
    places, classes = [Place() for _ in range(40)], [1 << shift for shift in range(0, 200, 9)]
    for _ in range(70):
        rng.choice(places).onward[rng.choice(places)] = rng.choice([EVERY_CLASS, rng.getrandbits(200)])
    expected = dict.fromkeys(places, 0)
    for bit in classes:
        reached = [rng.choice(places)]
        reached[0].classes |= bit
        for place in reached:
            expected[place] |= bit
            reached += [target for target, passing in place.onward.items() if passing & bit and target not in reached]

    spread(places)

    assert {place: place.classes for place in places} == expected
