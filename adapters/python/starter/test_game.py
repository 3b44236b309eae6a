"""Fails when a change to the rules breaks a level that was generated. Run it with `python3 -m unittest`."""

import re
import unittest
from pathlib import Path

from game import Game
from winnable import replay_catalogue


class Levels(unittest.TestCase):
    def test_every_solution_still_wins(self):
        curve = Path(__file__).parent / "curve.toml"
        named = re.search(r"""^\s*dir\s*=\s*(["'])(.*?)\1""", curve.read_text(encoding="utf-8"), re.MULTILINE)
        catalogue = curve.parent / (named[2] if named else "generated") / "catalogue.json"
        self.assertTrue(catalogue.exists(), f"There is no {catalogue}: run `winnable generate curve.toml` first.")
        replay_catalogue(Game(), catalogue)
