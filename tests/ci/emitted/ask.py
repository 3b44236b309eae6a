"""Answers the questions of answers.rs from emitted Python."""

import dataclasses
import importlib
import json
import sys

pack = importlib.import_module(sys.argv[1])


def answer(kind, number, left, text):
    if kind == "level":
        try:
            return pack.level(int(number))
        except IndexError:
            return None
    if kind == "puzzle":
        return pack.level(int(number)).puzzle
    if kind == "hint":
        return pack.hint(int(number), text, *([int(left)] if left else []))
    if kind == "date":
        return pack.on_date(text)
    return pack.all_levels() if kind == "all" else {"count": pack.COUNT, "stages": pack.STAGES}[kind]


with open(sys.argv[2], encoding="utf-8") as questions:
    for line in questions:
        print(json.dumps(answer(*line.rstrip("\n").split("\t")), default=dataclasses.asdict))
