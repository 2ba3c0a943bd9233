"""What is public stays: a program that was written against a release must keep working."""

import inspect
from pathlib import Path

import typer.main

import saywhy
from saywhy.cli import app

SAVED = Path(__file__).with_name("saved") / "interface.txt"
NOT_CALLED = ("Claim", "Explanation", "Glossary", "MemoryNetwork", "Trace", "Verdict")
ATTRIBUTES = {
    "Claim": "kind span feature status reason is_unread",
    "Explainer": "explain notices what_if why_not compare describe",
    "Explanation": "id text narrator verdict signature error trace to_dict",
    "Explanations": "to_frame summary save",
    "MemoryNetwork": "load labels network task threshold",
    "SequenceExplainer": "explain",
    "Trace": "segments words positions writes links reads counts weights",
    "Verdict": "status claims",
}


def arguments(name, function):
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        default = "" if one.default is one.empty else f"={one.default!r}"
        if one.name != "self":
            yield f"{name}({'*' if one.kind is one.KEYWORD_ONLY else place}: {one.name}{default})"


def library():
    for name in saywhy.__all__:
        public = getattr(saywhy, name)
        yield name
        yield from () if name in NOT_CALLED else arguments(name, public)
        for key in ATTRIBUTES.get(name, "").split():
            if hasattr(public, key) or key in public.__annotations__:
                yield f"{name}.{key}"
            if callable(method := getattr(public, key, None)):
                yield from arguments(f"{name}.{key}", method)


def flags(command, name):
    for one in command.params:
        yield from (f"{name} {flag}" for flag in (*one.opts, *one.secondary_opts))
    for key, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{name} {key}")


def interface():
    return [*library(), *flags(typer.main.get_command(app), "saywhy")]


def test_nothing_public_is_lost_and_nothing_becomes_public_unnoticed():
    assert sorted(interface()) == sorted(SAVED.read_text().splitlines())
