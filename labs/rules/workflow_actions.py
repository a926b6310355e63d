"""The published actions whose effect is known."""

import re
import shlex

from rules.shell_text import is_vague
from rules.workflow import Fields
from rules.workflow_values import Scope

_HARMLESS = re.compile(
    r"(actions/(?!github-script)[\w/-]+|[\w-]+/(setup|install)-[\w-]+|step-security/harden-runner"
    r"|docker/login-action|google-github-actions/auth|aws-actions/configure-aws-credentials"
    r"|azure/login|slackapi/[\w-]+|[\w-]+/[\w-]*\b(slack|discord|telegram|send-mail)\b[\w-]*)@.+",
    re.IGNORECASE,
)
_RETRY = re.compile(r"nick-(fields|invision)/retry@.+", re.IGNORECASE)
_TIMEOUTS = {"timeout_minutes", "timeout_seconds"}
_PLAIN_RETRY = {"command", "max_attempts", "retry_wait_seconds", "warning_on_retry", *_TIMEOUTS}


def is_harmless(step: Fields) -> bool:
    """Whether the action is taken to succeed, and to run none of the four commands."""
    return bool(_HARMLESS.fullmatch(step["uses"]))


def retry_script(step: Fields, scope: Scope) -> str | None:
    """A script that does what the retry action would, which starts bash without `-e`."""
    given = step.get("with")
    if not _RETRY.fullmatch(step["uses"]) or not isinstance(given, dict):
        return None
    if given.keys() - _PLAIN_RETRY or len(given.keys() & _TIMEOUTS) != 1:
        return None
    command, tries = scope.text(given.get("command")), scope.text(given.get("max_attempts", 3))
    if not command or is_vague(command) or not re.fullmatch(r"[1-9]|10", tries):
        return None
    return " || ".join([f"bash -c {shlex.quote(command)}"] * int(tries))
