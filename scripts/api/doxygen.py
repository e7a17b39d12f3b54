# SPDX-License-Identifier: Apache-2.0
"""Doxygen over the public headers. It needs neither Zephyr nor a configuration."""

import shutil
import subprocess
from pathlib import Path

_SETTINGS = """
INPUT = include/ntru
GENERATE_LATEX = NO
HAVE_DOT = NO
QUIET = YES
OPTIMIZE_OUTPUT_FOR_C = YES
EXTRACT_ALL = YES
EXTRACT_STATIC = YES
SEARCH_INCLUDES = NO
MACRO_EXPANSION = YES
EXPAND_ONLY_PREDEF = YES
PREDEFINED = __DOXYGEN__ CONFIG_NTRU_VARIANT_PATTERN NTRU_LINKS_A_KEM_ NTRU_NEEDS_RANDOM_=
PREDEFINED += NTRU_MUST_CHECK=
"""

_XML = """
GENERATE_HTML = NO
GENERATE_XML = YES
XML_PROGRAMLISTING = NO
"""

_HTML = """
PROJECT_NAME = zephyr-ntru
STRIP_FROM_PATH = include
STRIP_FROM_INC_PATH = include
JAVADOC_AUTOBRIEF = YES
SORT_MEMBER_DOCS = NO
"""


def _run(root: Path, settings: str) -> None:
    command = ["doxygen", "-"]
    subprocess.run(
        command, input=_SETTINGS + settings, cwd=root, text=True, capture_output=True, check=True
    )


def write_xml(root: Path, folder: Path) -> None:
    _run(root, f'{_XML}XML_OUTPUT = "{folder}"\n')


def write_html(root: Path, folder: Path) -> Path:
    """Replaces `folder` with the API reference, and returns the page that lists the headers."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    _run(root, f'{_HTML}HTML_OUTPUT = "{folder}"\n')
    return folder / "files.html"
