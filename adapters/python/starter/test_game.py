"""Fails when a change to the rules breaks a level that was generated. Run it with `python3 -m unittest`."""

import unittest
from pathlib import Path

from game import Game
from winnable import replay_catalogue


class Levels(unittest.TestCase):
    def test_every_solution_still_wins(self):
        replay_catalogue(Game(), Path(__file__).parent / "generated" / "catalogue.json")
