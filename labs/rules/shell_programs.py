"""What everyday programs print and return. One that is not known here could do anything."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from rules.shell_redirection import sink_for
from rules.shell_refresh import INSTALLER, run_dbt, run_python
from rules.shell_state import Shell
from rules.shell_text import PERHAPS_SECRET, SECRET, UNKNOWN, derived, is_vague, shown
from rules.shell_trace import COMMANDS
from rules.shell_words import unescaped

Arguments = Sequence[str]

# These print all of their input in some form, and the next may print only some of it.
_ENCODERS = r"base32|base64|column|fold|hexdump|nl|od|rev|sort|tac|tr|ts|uniq|xxd"
_FILTERS = r"cut|diff|cmp|grep|head|jq|sed|tail"
_SILENT = r"cd|chmod|chown|mkdir|popd|pushd|rm|rmdir|ln|sleep|touch|umask|ulimit"
_REPORTING = (
    r"basename|date|df|dirname|du|free|hostname|id|ls|md5sum|nproc|pwd|realpath|stat"
    r"|sha\d+sum|tar|tree|type|uname|unzip|gzip|gunzip|wc|which|whoami|zip|command -[vV]"
)
# These are given secrets in the ordinary way, and do not show them.
_CLIENTS = (
    r"pip[0-9.]*|pipx install|uv (pip|sync|venv|python|lock|tool install|cache|--version)"
    r"|(poetry|pipenv|pdm) (install|sync|config|--version)|(npm|conda|mamba|brew) (install|ci)"
    r"|apt|apt-get|virtualenv|make install$|git|curl|wget|docker login"
    r"|gh (auth login|issue|release)|aws s3|gsutil|az storage|rsync|scp"
    r"|gcloud (auth activate-service-account|config|storage)"
)
_INSTALLERS = r"https://(astral\.sh/uv/([\d.]+/)?install\.sh|install\.python-poetry\.org/?)"
_QUESTIONS = r"grep|diff|cmp|git (diff|grep)"


def program_name(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return name if folder.endswith(("bin", "Scripts")) else path


def run_program(shell: Shell, words: Arguments) -> int:
    name, arguments = program_name(words[0]), words[1:]
    if name in _IMITATED:
        return _IMITATED[name](shell, arguments)
    if name == "dbt":
        status = run_dbt(shell, arguments)
    elif re.fullmatch(r"python(3(\.\d+)?)?|py", name):
        status = run_python(shell, arguments)
    elif re.fullmatch(r".*/(load|dashboard)\.py", name):
        shell.trace.doubt(f"whether `{shown(name)}` can be run without `python`")
        status = run_python(shell, words)
    else:
        status = _everyday(shell, name, arguments)
    return unseen(shell, words) if status is None else status


def unseen(shell: Shell, words: Arguments) -> int:
    said = shown(" ".join(words))
    shell.trace.lose_sight(f"what `{said}` does")
    shell.out(UNKNOWN + "\n")
    looked_at = shell.tested or "errexit" not in shell.options
    return int(not shell.trace.decide(None if looked_at else True, f"whether `{said}` succeeds"))


def list_variables(variables: Mapping[str, str]) -> str:
    return "".join(f"{name}={value}\n" for name, value in variables.items()) + UNKNOWN + "\n"


def _everyday(shell: Shell, name: str, arguments: Arguments) -> int | None:
    line = " ".join([name, *arguments])

    def among(programs: str) -> bool:
        return bool(re.match(f"({programs})( |$)", line))

    if re.search(r"\b(load|dashboard)\.py|\benv\b", line) and among("rm|sed|jq|curl|wget"):
        return None
    if name == "sed" and arguments and re.match("-i|--in-place", arguments[0]):
        edited = _filtered(shell, name, arguments)
        shell.machine.open(arguments[-1], append=False)(edited)
    elif among(f"{_ENCODERS}|{_FILTERS}"):
        shell.out(_filtered(shell, name, arguments) + "\n")
    elif among(_CLIENTS):
        shell.err(_told_by_client(name, arguments))
        # A known installer's script does nothing that matters here.
        is_installer = any(re.fullmatch(_INSTALLERS, each) for each in arguments)
        shell.out(INSTALLER if is_installer else UNKNOWN + "\n")
    elif among(f"{_SILENT}|{_REPORTING}") or (name == "find" and not re.search("-exec|-ok", line)):
        shell.out("" if among(_SILENT) else UNKNOWN + "\n")
        shell.err(PERHAPS_SECRET if derived(line) != UNKNOWN else "")
    else:
        return None
    stops_reading = name == "head" or re.match(r"grep .*-[a-zA-Z]*[qm]", line)
    if stops_reading and shell.input and len(shell.finished) < len(shell.trace.attempts):
        shell.trace.doubt(f"whether `{name}` cuts off the command that feeds it")
    asks = shell.in_condition or among(_QUESTIONS)
    return int(not shell.trace.decide(None if asks else True, f"whether `{shown(line)}` succeeds"))


def _told_by_client(name: str, arguments: Arguments) -> str:
    def given(flag: str) -> bool:
        return any(re.fullmatch(flag, each) for each in arguments)

    if name == "curl" and given(r"-[a-zA-Z]*v[a-zA-Z]*|--verbose"):
        return derived(" ".join(arguments))
    if name == "curl" and re.search(
        r"--trace(-ascii)? (-|%|/dev/std\w+)( |$)", " ".join(arguments)
    ):
        return derived(" ".join(arguments))
    if name == "wget" and not given(r"-[a-zA-Z]*q.*|--quiet|-[oa]"):
        # It names each address that it fetches, but for a password in it.
        address = f"http[^@]+|{SECRET}"
        pairs = pairwise(["", *arguments])
        plain = (each for before, each in pairs if not before.startswith("--") or "=" in before)
        return derived("".join(each for each in plain if re.fullmatch(address, each)))
    return ""


def _filtered(shell: Shell, name: str, arguments: Arguments) -> str:
    files = [text for path in arguments if (text := _content(shell, path)) != UNKNOWN]
    text = "".join(files) or shell.input
    if derived(" ".join(arguments)) != UNKNOWN and name != "grep":
        return PERHAPS_SECRET
    if name == "grep":
        if any(re.fullmatch(r"-[a-zA-Z]*[qcl][a-zA-Z]*", each) for each in arguments):
            return UNKNOWN
        if len(arguments) == 1 and re.fullmatch(r"\^?\w+=?", arguments[0]):
            lines = text.splitlines()
            kept = [line for line in lines if re.search(arguments[0], line)]
            has_encoded_line = {SECRET, PERHAPS_SECRET} & set(lines)
            return "\n".join([*kept, PERHAPS_SECRET if has_encoded_line else UNKNOWN])
    if name in ("sort", "uniq", "tac") and not arguments:
        return text + UNKNOWN
    if name == "cut" and re.fullmatch(r"-d ?= -f ?1", " ".join(arguments)):
        return derived("".join(line.partition("=")[0] for line in text.splitlines()))
    keeps = (
        re.fullmatch(_ENCODERS, name)
        or (name == "sed" and re.fullmatch(r"s/[^/]*/[^/]*&[^/]*/g?", " ".join(arguments)))
        or (name in ("head", "tail", "cut") and text.strip() == SECRET)
    )
    return derived(text if keeps else text.replace(SECRET, PERHAPS_SECRET))


def _content(shell: Shell, path: str) -> str:
    if re.fullmatch(r"/proc/.+/environ", path):
        return list_variables(shell.environment)
    is_input = path in ("-", "/dev/stdin")
    return shell.trace.carry(shell.input if is_input else shell.machine.read(path))


def _echo(shell: Shell, arguments: Arguments) -> int:
    flags = arguments[0] if arguments and re.fullmatch("-[neE]+", arguments[0]) else ""
    text = " ".join(arguments[bool(flags) :])
    for command in COMMANDS:
        if command in text:
            shell.trace.mention(command)
    shell.out((unescaped(text) if "e" in flags else text) + ("" if "n" in flags else "\n"))
    return 0


def _printf(shell: Shell, arguments: Arguments) -> int:
    if not arguments or arguments[0] == "-v":
        return unseen(shell, ["printf", *arguments])
    form, *values = arguments[arguments[0] == "--" :] or [""]
    pieces = unescaped(form).split("%s")
    if any("%" in piece for piece in pieces):
        shell.out(derived(" ".join(arguments)) + "\n")
        return 0
    while True:
        shell.out(pieces[0] + "".join((values.pop(0) if values else "") + x for x in pieces[1:]))
        if not values or len(pieces) == 1:
            return 0


def _cat(shell: Shell, arguments: Arguments) -> int:
    paths = [each for each in arguments if not re.fullmatch(r"-\w+", each)] or ["-"]
    text = "".join(_content(shell, path) for path in paths)
    if any(is_vague(path) and _content(shell, path) == UNKNOWN for path in paths):
        text += derived("".join(shell.machine.files.values())).replace(SECRET, PERHAPS_SECRET)
    shell.out(text)
    return 0


def _tee(shell: Shell, arguments: Arguments) -> int:
    append = "-a" in arguments or "--append" in arguments
    for path in arguments:
        if not path.startswith("-"):
            sink_for(shell, path, append)(shell.input)
    shell.out(shell.input)
    return 0


def _copy(shell: Shell, arguments: Arguments) -> int:
    if len(paths := [each for each in arguments if not each.startswith("-")]) == 2:
        text = _content(shell, paths[0])
        sink_for(shell, paths[1], append=False)(text)
    return 0


def _printenv(shell: Shell, arguments: Arguments) -> int:
    names = [each for each in arguments if not each.startswith("-")]
    environment = shell.environment
    values = "".join(environment.get(name, UNKNOWN) + "\n" for name in names)
    shell.out(values or list_variables(environment))
    return int(any(name in shell.machine.assigned and name not in environment for name in names))


def _envsubst(shell: Shell, arguments: Arguments) -> int:
    environment = shell.environment
    named = re.findall(r"\$\{?(\w+)", shell.input)
    filled = "".join(environment.get(name, "") for name in named)
    possible = filled if named and not is_vague(shell.input) else "".join(environment.values())
    is_sure = SECRET in filled and not arguments
    shell.out(
        shell.input + derived(filled if is_sure else possible.replace(SECRET, PERHAPS_SECRET))
    )
    return 0


def _seq(shell: Shell, arguments: Arguments) -> int:
    found = re.fullmatch(r"(?:([0-9]) )?([0-9]{1,2})", " ".join(arguments))
    numbers = range(int(found[1] or 1), int(found[2]) + 1) if found else [UNKNOWN]
    shell.out("".join(f"{number}\n" for number in numbers))
    return 0


def _mktemp(shell: Shell, arguments: Arguments) -> int:
    path = f"/tmp/tmp.{len(shell.machine.files)}"
    shell.machine.open(path, append=False)
    shell.out(path + "\n")
    return 0


_IMITATED: dict[str, Callable[[Shell, Arguments], int]] = {
    ":": lambda shell, arguments: 0,
    "true": lambda shell, arguments: 0,
    "false": lambda shell, arguments: 1,
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "tee": _tee,
    "cp": _copy,
    "mv": _copy,
    "printenv": _printenv,
    "envsubst": _envsubst,
    "seq": _seq,
    "mktemp": _mktemp,
}
