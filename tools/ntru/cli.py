# SPDX-License-Identifier: Apache-2.0
"""Keys, provisioning and a Linux gateway for nodes that run zephyr-ntru.

Every command takes --json, and has its own --help. The exit code is 0 if the work was done, 1 if
it was not, 2 for a wrong command line and 130 after Ctrl-C.

example:
  ntru provision fleet --csv devices.csv
  ntru gateway --help
"""

import argparse
import importlib
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from ntru import __version__, commands, console
from ntru.native import BuildError

FAILED, USAGE, INTERRUPTED, BROKEN_PIPE = 1, 2, 128 + signal.SIGINT, 128 + signal.SIGPIPE


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if not console.as_json:
            self.print_usage(sys.stderr)
        console.error(message)
        raise SystemExit(USAGE)


def names() -> list[str]:
    """The subcommands."""
    found = pkgutil.iter_modules(commands.__path__)
    return sorted(module.name for module in found if not module.name.startswith("_"))


def parser(program: str, wanted: Sequence[str]) -> argparse.ArgumentParser:
    """With these subcommands."""
    raw = argparse.RawDescriptionHelpFormatter
    top = _Parser(prog=program, description=__doc__, formatter_class=raw, allow_abbrev=False)
    top.add_argument("--version", action="version", version=f"ntru {__version__}")
    top.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    subparsers = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in wanted:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        text = module.__doc__ or ""
        sub = subparsers.add_parser(
            name,
            help=text.partition("\n")[0],
            description=text,
            formatter_class=raw,
            allow_abbrev=False,
        )
        module.add_arguments(sub)
        sub.add_argument(
            "--json",
            action="store_true",
            default=argparse.SUPPRESS,
            help="print results and errors as JSON, one object a line",
        )
        sub.set_defaults(run_=module.run, parser_=sub)
    return top


def _run(arguments: Sequence[str], program: str) -> int:
    # A command imports only what it needs: the gateway's libraries would slow `ntru inspect`.
    chosen = [word for word in arguments[:1] if word in names()]
    options = parser(program, chosen or names()).parse_args(arguments)
    console.as_json = options.json
    try:
        code = options.run_(options)
    except FileExistsError as error:
        advice = "--force replaces it" if hasattr(options, "force") else "move it away first"
        raise console.Failure(f"{error.filename} exists; {advice}") from None
    except console.UsageError as error:
        options.parser_.error(str(error))
    sys.stdout.flush()
    return int(code or 0)


@contextmanager
def _unwinding() -> Iterator[None]:
    """Let SIGTERM and SIGHUP delete half-written files, as Ctrl-C does."""
    numbers = (signal.SIGTERM, signal.SIGHUP)
    in_main = threading.current_thread() is threading.main_thread()
    unhandled = [each for each in numbers if in_main and signal.getsignal(each) == signal.SIG_DFL]
    for each in unhandled:
        signal.signal(each, lambda number, _frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in unhandled:
            signal.signal(each, signal.SIG_DFL)


def _explain(error: OSError) -> str:
    reason = error.strerror or str(error)
    return reason if error.filename is None else f"{os.fsdecode(error.filename)}: {reason}"


def main(arguments: Sequence[str] | None = None, program: str = "ntru") -> int:
    words = sys.argv[1:] if arguments is None else arguments
    return explained(lambda: _run(words, program), "--json" in words)


def explained(command: Callable[[], int], as_json: bool = False) -> int:
    """Run it, and turn whatever stops it into a message and an exit code."""
    console.as_json = as_json
    try:
        with _unwinding():
            return command()
    except SystemExit as stop:  # from argparse, or SIGTERM
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return BROKEN_PIPE
    except OSError as error:
        console.error(_explain(error))
    except (console.Failure, ValueError) as error:
        console.error(str(error))
    except ModuleNotFoundError as error:  # `west ntru` runs in a Python that pip never prepared.
        folder = Path(__file__).parents[2] / "requirements"
        lists = (folder / f"{name}.txt" for name in ("host", "package"))
        console.error(f"{error}. Install it: pip install {' '.join(f'-r {n}' for n in lists)}")
    except BuildError as error:
        console.error(f"the C core is not usable: {error}")
    return FAILED
