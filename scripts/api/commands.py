# SPDX-License-Identifier: Apache-2.0
"""Prints the subcommands, flags and choices of the verbs of ./run, from their own parsers.

This is a program of its own, with the arguments VERB=MODULE, so that it can look at any checkout
that PYTHONPATH names. Each module runs as if with --help, and so does none of its work.
"""

import argparse
import runpy
import sys
import warnings
from collections.abc import Iterator, Sequence
from unittest import mock


class _Help(BaseException):
    """Carries a parser out, past whatever a command catches."""


def _stop(parser: argparse.ArgumentParser, *_: object) -> None:
    raise _Help(parser)


def _parser(module: str, words: Sequence[str]) -> argparse.ArgumentParser:
    sys.argv = [module, *words, "--help"]
    try:
        with mock.patch.object(argparse.ArgumentParser, "print_help", _stop):
            runpy.run_module(module, run_name="__main__")
    except _Help as stop:
        parser: argparse.ArgumentParser = stop.args[0]
        return parser
    sys.exit(f"{module} has no --help")


def _values(action: argparse.Action) -> str:
    counts = {None: "a value", 0: "no value", "?": "a value or none", "+": "values", "*": "any"}
    return counts.get(action.nargs, f"{action.nargs} values")


def _entries(name: str, module: str, parser: argparse.ArgumentParser) -> Iterator[str]:
    yield f"command {name}"
    place = 0
    for action in parser._actions:
        if isinstance(action, argparse._HelpAction):
            continue
        if isinstance(action, argparse._SubParsersAction):
            for word, sub in action.choices.items():
                yield from _entries(f"{name} {word}", module, sub)
            continue
        place += not action.option_strings
        for flag in action.option_strings or [f"argument {place}"]:
            if action.option_strings and action.nargs == argparse.REMAINDER:
                yield from _entries(f"{name} {flag}", module, _parser(module, [flag]))
            else:
                optional = "" if action.required else ", optional"
                yield f"flag {name} {flag}: {_values(action)}{optional}"
                yield from (f"choice {name} {flag} {each}" for each in action.choices or ())


def main(verbs: Sequence[str]) -> None:
    warnings.simplefilter("ignore", RuntimeWarning)  # One verb's module may import another's.
    for verb, module in (each.split("=") for each in verbs):
        print(*_entries(verb, module, _parser(module, [])), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
