# SPDX-License-Identifier: Apache-2.0
"""A page of docs/guide as a list of steps."""

import re
from dataclasses import dataclass

from scripts.env import ROOT

PAGE = ROOT / "docs/guide/deploy.md"


@dataclass(frozen=True)
class Step:
    #: "run" on the computer, or "printed" by that.
    kind: str
    text: str

    @property
    def pattern(self):
        """For a whole line, in which three dots stand for anything."""
        return "(?m)^" + ".*".join(map(re.escape, self.text.split("..."))) + r"\r?\n"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


def steps(page=PAGE):
    found = []
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S):
        for line in re.split(r"(?<!\\)\n", block.rstrip("\n")):
            found.append(Step({"sh": "run", "text": "printed"}[language], line))
    return found
