"""weaktie report"""

import argparse
from dataclasses import replace
from pathlib import Path

from weaktie.analysis.checks import ACCEPTANCE
from weaktie.analysis.choice import MAX_LOSS
from weaktie.cli import options, output
from weaktie.errors import InputError
from weaktie.report import investigate, write


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_scenario(parser)
    own = parser.add_argument_group("report", "With --max-loss, --lambda is used only if no choice can be made.")
    own.add_argument("--out", metavar="FILE", type=Path, default=Path("report.html"), help="default: report.html")
    options.add(own, MAX_LOSS, ACCEPTANCE)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    # The suffix also keeps a slip from replacing one of the data's files.
    if args.out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is an HTML file, so --out must end in .html, unlike {args.out}.")
    if not args.out.parent.is_dir():
        raise InputError(f"{args.out} cannot be written, as there is no folder {args.out.parent}.")
    setup = options.setup_of(args)
    if "lambda" in args and "max-loss" not in args:  # it overrules a saved scenario's limit
        setup = replace(setup, max_loss=None)
    with output.working():
        findings = investigate(options.open_data(setup), setup)
        write(findings, args.out)
    output.notes(findings.notes)
    if args.json:
        output.print_json({"out": str(args.out)} | findings.as_json())
    else:
        output.say(findings.headline, *findings.support, "", f"The report is in {args.out}.")
