from straggler.core.cases import Holds
from straggler.core.steps import Deliver, Run, actions, input_rows


def generate(rng, pool):
    bounds = [pool.randrange(20, 40) for _ in range(2)]
    rows = [{"id": rng.randrange(40)} for _ in range(6)]
    return [Deliver("events", rows), Run({"bound": rng.choice(bounds)})]


def expect(steps):
    def kept(place, bound):
        return [row for row in input_rows(steps[:place], "events") if row["id"] <= bound]

    return [Holds({"model": kept(place, run.vars["bound"])}) for place, run in actions(steps)]


def allows(steps):
    return True
