# SPDX-License-Identifier: Apache-2.0
"""A board's .dts or an overlay, made fit for the devicetree reader without Zephyr's headers."""

import re
from pathlib import Path

from ntru import dts, inputs

MAX_BYTES = 1_000_000

_PIECE = re.compile(
    r'(?P<plain>/\*(?s:.*?)(?:\*/|\Z)|//.*|"(?:[^"\\\n]|\\.)*")'
    r"|(?P<dropped>/dts-v1/;|^[ \t]*#[ \t]*(?:include|define|undef|if|ifn?def|else|elif|endif)\b"
    r"(?:\\\n|.)*)"
    r"|(?P<cells>(?:/bits/\s*\d+\s*)?<(?:[^<>;]|<<|>>)*>)"
    r"|&(?P<used>\w+)|\b(?P<defined>\w+):",
    re.MULTILINE,
)
_COMMENT = re.compile(r"/\*(?s:.*?)\*/|//.*")
_FREQUENCY = re.compile(r"DT_FREQ_([KM])\(")


def read(path: Path) -> dts.DT:
    """Raises OSError or ValueError.

    What the missing headers would have settled is left open: a label that they define is an empty
    node, and cells that need one of their macros become a string, of their own text.
    """
    labels: dict[str, set[str]] = {"used": set(), "defined": set()}

    def settle(piece: re.Match[str]) -> str:
        kind, text = piece.lastgroup, piece[0]
        line_ends = "\n" * text.count("\n")
        if kind == "dropped":
            return line_ends
        if kind == "cells":
            text = " ".join(_COMMENT.sub(" ", text).split())
            hertz = {"K": "(1000 * ", "M": "(1000000 * "}
            cells = _FREQUENCY.sub(lambda unit: hertz[unit[1]], text)
            return (f'"{text}"' if re.search(r"\b(?!bits/)[A-Za-z_]", cells) else cells) + line_ends
        if kind in labels:
            labels[kind].add(piece[kind])
        return text

    text = inputs.text(inputs.read(path, MAX_BYTES)).replace("\r\n", "\n")
    body = _PIECE.sub(settle, text)
    others = "".join(f"{name}: {name} {{}};" for name in sorted(labels["used"] - labels["defined"]))
    try:
        return dts.parse(f'/dts-v1/; / {{ elsewhere {{ {others} }}; }};\n#line 1 "line"\n{body}')
    except ValueError as error:
        problem = str(error).replace("line:", "line ")
        raise ValueError(f"{path}: {problem}; give a build's zephyr/zephyr.dts") from None
