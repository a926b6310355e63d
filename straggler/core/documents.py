"""Reads a YAML file into a checked model, and reports every mistake in it with its line."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from straggler.core.errors import BadInput

MAX_BYTES = 5_000_000

Model = TypeVar("Model", bound=BaseModel)
Place = Sequence[str | int]


class _Loader(yaml.CSafeLoader):
    """Reads 10.10 as a decimal, since money must not pass through a float."""

    def construct_decimal(self, node: yaml.ScalarNode) -> Decimal | float:
        approximate = self.construct_yaml_float(node)
        try:
            return Decimal(node.value)
        except ArithmeticError:
            return approximate


_Loader.add_constructor("tag:yaml.org,2002:float", _Loader.construct_decimal)


def read_document(path: Path, model: type[Model]) -> Model:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than {MAX_BYTES:,} bytes. Is it the right file?")
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BadInput(f"{path}{line}: this is not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"{path} is not valid YAML: {str(error).splitlines()[0]}") from None
    try:
        return model.model_validate({} if content is None else content)
    except ValidationError as error:
        raise mistakes_in(path, [(each["loc"], each["msg"]) for each in error.errors()]) from None


def mistakes_in(path: Path, mistakes: Sequence[tuple[Place, str]]) -> BadInput:
    """One error that lists all the mistakes, in the order of the file."""
    root = yaml.compose(path.read_bytes(), _Loader)
    located = sorted(
        (_line_of(root, place), ".".join(map(str, place)) or "the file", message)
        for place, message in mistakes
    )
    lines = [f"  line {line}, {place}: {message}" for line, place, message in located]
    count = "a mistake" if len(lines) == 1 else f"{len(lines)} mistakes"
    return BadInput("\n".join([f"{path} has {count}:", *lines]))


def _line_of(node: yaml.Node | None, place: Place) -> int:
    """The line of the deepest part of `place` that the file has."""
    line = 0
    for part in place:
        if isinstance(node, yaml.MappingNode):
            entries = {key.value: (key, value) for key, value in node.value}
        elif isinstance(node, yaml.SequenceNode):
            entries = {index: (item, item) for index, item in enumerate(node.value)}
        else:
            break
        if part not in entries:
            break
        start, node = entries[part]
        line = start.start_mark.line
    return line + 1
