# SPDX-License-Identifier: Apache-2.0
"""What the scripts must know of the Zephyr release at hand. The rest is in compat/."""

from pathlib import Path

import yaml

from scripts.env import ROOT


def modules(base: Path) -> set[str]:
    """The modules that this release has, whether or not they are in the workspace."""
    manifest = yaml.safe_load((base / "west.yml").read_bytes())["manifest"]
    return {project["name"] for project in manifest["projects"]}


def board_root(base: Path, folder: Path = ROOT / "build" / "boards") -> Path:
    """Describe our boards under `folder` as this release reads them. Returns their board root.

    That is for Twister and `west boards`; a build finds the boards by itself. Ours are written for
    4.0. Earlier releases refuse a full_name, and later ones want a list of simulators.
    """
    schemas = base / "scripts" / "schemas"
    full_names = any("full_name" in file.read_text() for file in schemas.glob("board-schema.*"))
    listed = "simulation_exec" not in (schemas / "twister" / "platform-schema.yaml").read_text()
    root = folder / f"{'full' if full_names else 'short'}-{'list' if listed else 'string'}"

    wanted = {}
    for board in ROOT.glob("boards/**/board.yml"):
        for file in (board, *board.parent.glob("*.yaml")):
            document = yaml.safe_load(file.read_bytes())
            if not full_names:
                document.get("board", {}).pop("full_name", None)
            if listed and "simulation" in document:
                simulator = {"name": document["simulation"]}
                if "simulation_exec" in document:
                    simulator["exec"] = document.pop("simulation_exec")
                document["simulation"] = [simulator]
            if renode := document.get("testing", {}).get("renode"):
                renode["resc"] = str(ROOT / renode["resc"])  # Twister would look under `root`.
            wanted[root / file.relative_to(ROOT)] = yaml.safe_dump(document)

    # Another Twister may be reading them, so those that are right are left alone.
    for stale in set(root.rglob("*.y*ml")) - set(wanted):
        stale.unlink()
    for file, text in wanted.items():
        if not file.exists() or file.read_text() != text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    return root
