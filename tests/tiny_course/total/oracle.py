from straggler.core.cases import Returns
from straggler.core.steps import Call


def generate(rng, pool):
    return [Call({"numbers": [rng.randrange(100) for _ in range(rng.randrange(9))]})]


def expect(steps):
    return [Returns(len("".join("x" * n for n in step.arguments["numbers"]))) for step in steps]


def allows(steps):
    return True
