"""Command options, made from the declarations of the settings."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from weaktie import scenario_file
from weaktie.data import SAMPLES, DataOptions
from weaktie.data.options import FILES
from weaktie.errors import InputError
from weaktie.loaded import Loaded
from weaktie.scenario import PRESETS, Scenario
from weaktie.scenario_file import Setup
from weaktie.settings import Option, flag

_GROUPS = {
    "lists": ("recommender", "params", "k", "depth", "follow_backs", "average"),
    "rerank": ("metric", "lam", "scale"),
    "communities": ("detector", "resolution", "fold"),
    "diffusion": ("diffusion", "min_posts", "affinity", "pass_on"),
}


def add(parser: Any, *options: Option) -> None:
    """Add options to a parser or a group. Each lands in `args` under its key, as text, and only if it was given."""
    for option in options:
        shown = option.default not in (None, ()) and option.kind is not bool
        details: dict[str, Any] = {"help": (option.help + f" (default: {option.default})" * shown).replace("%", "%%")}
        if option.kind is bool:
            details["action"] = argparse.BooleanOptionalAction
        else:
            plain = {dict: "NAME=VALUE", int: "N", float: "X"}.get(option.kind, "FILE" if option.local else "TEXT")
            details |= {
                "metavar": "|".join(option.choices) or plain,
                "action": "append" if option.kind is dict else None,
            }
        parser.add_argument(flag(option.key), dest=option.key, default=argparse.SUPPRESS, **details)


def add_data(parser: argparse.ArgumentParser) -> None:
    """DATA and the options for reading it."""
    parser.usage = "%(prog)s DATA [options]"
    about = f"a file of links or posts, or a sample: {', '.join(SAMPLES)}"
    parser.add_argument("data", nargs="?", metavar="DATA", default=argparse.SUPPRESS, help=about)
    add(parser.add_argument_group("data"), *DataOptions.options().values())


def add_scenario(parser: argparse.ArgumentParser, without: Iterable[str] = ()) -> None:
    """DATA and every option of a scenario, apart from the fields named in `without`."""
    add_data(parser)
    for title, names in _GROUPS.items():
        add(parser.add_argument_group(title), *(Scenario.options()[name] for name in names if name not in without))
    saved = parser.add_argument_group("many choices at once")
    add(saved, Option("preset", str, None, "all of the poster's choices", choices=tuple(PRESETS)))
    saved.add_argument("--scenario", metavar="FILE", help="start from a saved scenario; other options overrule it")
    saved.add_argument("--save-scenario", metavar="FILE", help="save these choices as a TOML file")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object and nothing else")


def setup_of(args: argparse.Namespace) -> Setup:
    """The checked choices: those given, over those of --scenario. They are saved if --save-scenario asks."""
    keys = {key: value for key, value in vars(args).items() if value is not None}
    if "scenario" in keys:
        saved = scenario_file.load(keys["scenario"])
        if keys.get("recommender", saved.get("recommender")) != saved.get("recommender"):
            saved.pop("param", None)
        for key in {"param", "column"} & saved.keys() & keys.keys():
            keys[key] = [*Option(key, dict, (), "").parse(saved[key]), *keys[key]]
        keys = saved | keys
    if "data" not in keys:
        raise InputError(f"Name the data: a file, or a sample such as demo. See weaktie {args.command} --help.")
    setup = Setup.from_keys(keys)
    if "save_scenario" in keys:
        check_output(keys["save_scenario"], setup)
        setup.save(keys["save_scenario"])
    return setup


def check_output(path: str, setup: Setup) -> None:
    """Refuse, before any work is done, a file that cannot be written or that would replace one of the inputs."""
    target = Path(path).expanduser()
    if not target.parent.is_dir() or target.is_dir():
        raise InputError(f"{path} cannot be written: {'it is a folder' if target.is_dir() else 'no such folder'}.")
    given = [setup.data, *(getattr(setup.options, name) for name in FILES)]
    inputs = [Path(each).expanduser() for each in given if each is not None]
    if target.exists() and any(each.exists() and each.samefile(target) for each in inputs):
        raise InputError(f"{path} is one of the inputs, and would be lost. Choose another name.")


def open_data(setup: Setup) -> Loaded:
    """An experiment on the chosen data. Call it inside `output.working()`, as it may take a while."""
    return Loaded(setup.data, setup.options)
