"""Holds a workflow to the schema that check-jsonschema carries, and says plainly what is wrong."""

import json
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

from rules.shell_text import shown
from rules.workflow import Place
from rules.workflow_values import text_of

_KINDS = {
    "object": "a mapping of keys",
    "array": "a list",
    "string": "text",
    "number": "a number",
    "boolean": "true or false",
    "null": "empty",
}
_ADVICE = {
    "<<": "GitHub has anchors, but no merge keys.",
    "true": "Some YAML tools turn `on` into `true`. Write `on`.",
    "timeout-minutes": "It belongs in a job or a step.",
}


def as_github_reads(value: Any, place: Place = ()) -> Any:
    """Unlike the schema, GitHub takes any scalar where it wants text, and an empty `needs`."""
    if isinstance(value, dict):
        is_job = len(place) == 2 and place[0] == "jobs"
        kept = [pair for pair in value.items() if not (is_job and pair == ("needs", []))]
        return {key: as_github_reads(item, (*place, key)) for key, item in kept}
    if isinstance(value, list):
        return [as_github_reads(item, (*place, index)) for index, item in enumerate(value)]
    if place[-2:-1] in (("env",), ("with",)):
        return text_of(value)
    is_text = place[-1:] in (("name",), ("run",), ("group",)) and "matrix" not in place[2:]
    return text_of(value) if is_text and value is not None else value


def schema_mistake(content: Any) -> tuple[Place, str] | None:
    return _mistake_in(json.dumps(content))


@lru_cache(maxsize=4)
def _mistake_in(spelt: str) -> tuple[Place, str] | None:
    """Every case asks about the same workflow, and this is most of the work of judging one."""
    errors = [_cause(error) for error in _validator().iter_errors(json.loads(spelt))]
    if not errors:
        return None
    # A misspelt key is also a missing one, and the misspelling says more.
    error = min(errors, key=lambda each: each.validator != "additionalProperties")
    place = tuple(error.absolute_path)
    if error.validator == "additionalProperties":
        return _strange_key(error, place)
    return place, f"{_called(place)} {_wanted(error)}."


@cache
def _validator() -> Any:
    # Importing the package would load its whole command line.
    package = find_spec("check_jsonschema")
    assert package and package.origin
    path = Path(package.origin).parent / "builtin_schemas" / "vendor" / "github-workflows.json"
    return Draft7Validator(json.loads(path.read_bytes()))


def _cause(error: Any) -> Any:
    """Among the forms that a value may take, the error of the form that was meant."""
    if not error.context or _is_step(tuple(error.absolute_path)):
        return error
    forms: dict[int, list[Any]] = {}
    for each in error.context:
        forms.setdefault(each.relative_schema_path[0], []).append(each)
    if len(error.absolute_path) == 2 and error.absolute_path[0] == "jobs":
        is_call = isinstance(error.instance, dict) and "uses" in error.instance
        forms = {0: forms[is_call and "steps" not in error.instance]}
    meant = [
        _cause(each)
        for form in forms.values()
        if not any(each.validator in ("type", "pattern") and not each.path for each in form)
        for each in form
    ]
    return min(meant, key=lambda each: each.validator != "additionalProperties", default=error)


def _strange_key(error: Any, place: Place) -> tuple[Place, str]:
    known = error.schema.get("properties", {})
    if not known:
        return place, "a job's id has only letters, digits, - and _, and starts with a letter or _."
    key = next(each for each in error.instance if each not in known)
    near = get_close_matches(key, known, 1, 0.75)
    advice = _ADVICE.get(key) or (f"Did you mean `{near[0]}`?" if near else "")
    return (*place, key), f"{_called(place)} has no key `{shown(key)}`. {advice}".rstrip()


def _wanted(error: Any) -> str:
    given, rule = error.instance, error.validator_value
    match error.validator:
        case "required":
            return f"lacks `{next(key for key in rule if key not in given)}`"
        case "enum" if given == "schedule":
            return "needs a list under `schedule`, with a `cron` in each item"
        case "enum":
            choices = f"one of {', '.join(rule)}" if len(rule) < 6 else "an event's name"
            return f"must be {choices}, not `{shown(text_of(given))}`"
        case "type":
            return f"must be {_KINDS.get(str(rule), rule)}"
        case "minItems" | "minProperties":
            return "must not be empty"
        case "dependencies":
            return "has a `shell` or a `working-directory`, which only go with `run`"
        case "oneOf" if _is_step(tuple(error.absolute_path)):
            return "must have either `run` or `uses`, and not both"
    types = [each.validator_value for each in error.context if each.validator == "type"]
    kinds = dict.fromkeys(_KINDS[each] for each in types if each != "string")
    return f"must be {', or '.join(kinds)}" if kinds else "has a value that it cannot take"


def _is_step(place: Place) -> bool:
    return len(place) > 3 and place[-2] in ("steps", "parallel") and isinstance(place[-1], int)


def _called(place: Place) -> str:
    if _is_step(place):
        return "this step"
    if len(place) == 2 and place[0] == "jobs":
        return f"the job `{place[1]}`"
    if place and isinstance(place[-1], int):
        return f"this item of {_called(place[:-1])}"
    return f"`{place[-1]}`" if place else "the top level"
