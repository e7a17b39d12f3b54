# SPDX-License-Identifier: Apache-2.0
"""Writes the C of the extension module, with cffi, from what api.h includes.

cffi takes only plain declarations, so the headers are preprocessed and trimmed. Every size, offset
and value is left as `...`, which cffi has the compiler fill in.
"""

import contextlib
import io
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import cffi
from pycparser import CParser, c_ast, c_generator

from ntru.native import BuildError

_WITHOUT_GNU = ("-D__attribute__(x)=", "-D__extension__=")
#: What the parser must know to be types. cffi knows what they are.
_STANDARD = [f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64, "ptr")]
_STANDARD += ["size_t", "ptrdiff_t"]
_INLINE = re.compile(r"(?ms)^static inline\b.*?^\}")
_INTEGER = re.compile(r"(?:sizeof\(\w+ \w+\)|\d\w*\b|[-+*/%<>?:!=&|~^() ])+")


def _preprocess(command: Sequence[str], source: str, *flags: str) -> str:
    words = [*command, *_WITHOUT_GNU, "-E", *flags, "-x", "c", "-"]
    done = subprocess.run(words, input=source, capture_output=True, text=True)
    if done.returncode != 0:
        raise BuildError(done.stderr)
    return done.stdout


def _ours(preprocessed: str) -> Iterator[tuple[str, str]]:
    """Each line that is not the C library's, with its file."""
    foreign, file = {"<built-in>", "<command-line>", "<command line>"}, ""
    for line in preprocessed.splitlines():
        if marker := re.fullmatch(r'# \d+ "(.*)"([ \d]*)', line):
            file = marker[1]
            if {"1", "3"} <= set(marker[2].split()):  # a system header begins
                foreign.add(file)
        elif file not in foreign:
            yield file, line


def _member(member: c_ast.Decl) -> Iterator[str]:
    """Nothing for one that cffi cannot place: a bit field, or one whose type has no name."""
    inner = member.type
    while isinstance(inner, c_ast.ArrayDecl):
        inner.dim = c_ast.ID("...")
        inner = inner.type
    if member.name and not member.bitsize and getattr(inner.type, "decls", None) is None:
        member.align = []
        yield f"{_text(member)};"


class _WithoutBounds(c_ast.NodeVisitor):
    """An array among the parameters is a pointer, whatever its bound."""

    def visit_ParamList(self, node: c_ast.ParamList) -> None:
        for parameter in node.params:
            if isinstance(getattr(parameter, "type", None), c_ast.ArrayDecl):
                parameter.type.dim = None
        self.generic_visit(node)


def _text(node: c_ast.Node) -> str:
    _WithoutBounds().visit(node)
    return str(c_generator.CGenerator().visit(node))


def _declarations(code: str, exported: tuple[str, ...]) -> Iterator[str]:
    """Every type, and the functions of the files whose paths end as one of `exported`."""
    known = "".join(f"typedef int {name};" for name in _STANDARD)
    for node in CParser().parse(f"{known}\n{code}").ext[len(_STANDARD) :]:
        kind = getattr(node, "type", None)
        if isinstance(node, c_ast.Typedef) or (
            isinstance(kind, c_ast.FuncDecl) and node.coord.file.endswith(exported)
        ):
            yield f"{_text(node)};"
        elif isinstance(kind, c_ast.Enum) and kind.values:
            names = "".join(f"{value.name}, " for value in kind.values.enumerators)
            yield f"enum {kind.name or ''} {{ {names}... }};"
        elif isinstance(kind, c_ast.Struct | c_ast.Union) and kind.decls:
            members = " ".join(text for member in kind.decls for text in _member(member))
            yield f"{type(kind).__name__.lower()} {kind.name} {{ {members} ...; }};"


def _constants(command: Sequence[str], include: str, names: Sequence[str]) -> Iterator[str]:
    """Those of these macros that are integers."""
    probe = "".join(f'"{name}" {name}\n' for name in names)
    expanded = _preprocess(command, include + probe, "-P")
    for name, value in re.findall(r'(?m)^"(\w+)" (.+)$', expanded):
        if _INTEGER.fullmatch(value):
            yield f"#define {name} ..."


def source(module: str, header: Path, command: Sequence[str], rule: Path) -> str:
    """`command` is the compiler with its flags. The files that were read are listed in `rule`."""
    include = f'#include "{header}"\n'
    lines = list(_ours(_preprocess(command, include, "-dD", "-MMD", "-MF", str(rule), "-MT", "c")))
    macros = [found[1] for _, line in lines if (found := re.match(r"#define (\w*[^\W_]) ", line))]
    code = "".join(f'# 1 "{file}"\n{line}\n' for file, line in lines if not line.startswith("#"))
    exported = tuple(re.findall(r'#include [<"](.+)[>"]', header.read_text()))

    builder = cffi.FFI()
    builder.cdef("\n".join(_declarations(_INLINE.sub("", code), exported)))
    builder.cdef("\n".join(_constants(command, include, sorted(set(macros)))))
    builder.set_source(module, include)
    text = io.StringIO()
    with contextlib.redirect_stdout(io.StringIO()):  # cffi reports its progress there.
        builder.emit_c_code(text)
    return text.getvalue()
