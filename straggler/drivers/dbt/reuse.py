"""Makes dbt fit to be invoked hundreds of times in one process. None of it alters any SQL."""

import os
from typing import Any

from dbt.adapters.base.impl import DEFAULT_BASE_BEHAVIOR_FLAGS
from dbt.env_vars import KNOWN_ENGINE_ENV_VARS
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.events.event_manager import EventManager
from dbt_common.tests import enable_test_caching

_BUILT_IN_FLAGS = len(DEFAULT_BASE_BEHAVIOR_FLAGS)


def prepare_process() -> None:
    # The user's own dbt settings, such as DBT_FULL_REFRESH, must not reach a verdict. Other
    # variables stay, since a project may read them with `env_var`.
    settings = [name for each in KNOWN_ENGINE_ENV_VARS for name in (each.name, each.old_name)]
    for name in filter(None, [*settings, "DBT_RECORDER_MODE"]):
        os.environ.pop(name, None)

    # Despite its name, this only makes dbt keep its parsed Jinja and its list of plugins. With it,
    # a whole second parse is cheap enough to do for each setting of the vars.
    enable_test_caching()
    # dbt walks the stack for each of its flags on each run, to name a module in a log line.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    EventManager.fire_event = _print_only_debugging


def forget_last_invocation() -> None:
    """Each one appends to this list, and later ones would pay for it."""
    del DEFAULT_BASE_BEHAVIOR_FLAGS[_BUILT_IN_FLAGS:]


def _print_only_debugging(manager: Any, event: Any, *more: Any, **options: Any) -> None:
    """Keep what a model logs or prints. Formatting the rest takes a tenth of a small run."""
    if type(event).__name__ in ("JinjaLogInfo", "PrintEvent"):
        print(event.msg)
