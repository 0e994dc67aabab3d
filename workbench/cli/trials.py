"""`workbench try`."""

import argparse
import sys

from workbench.cli import options
from workbench.cli.output import write, write_json
from workbench.providers.endpoints import PROTOCOLS, Endpoint, endpoint_for
from workbench.trials import result_formats
from workbench.trials.runner import Progress, Step, carry_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_format(parser, "text", "json", "junit")
    add = parser.add_argument
    add("--model", metavar="NAME", help="the model; by default the saved endpoint's")
    add("--endpoint", metavar="URL", help="a base URL such as http://127.0.0.1:8000/v1, or an endpoint's name")
    add("--protocol", choices=list(PROTOCOLS), help="what the endpoint speaks; openai unless it is Anthropic's own")
    add("--key-env", metavar="VARIABLE", help="the environment variable that holds this endpoint's key")
    add("--max-tokens", type=int, metavar="N", help="the longest reply")
    add("--temperature", type=float, metavar="T", help="by default the server's")
    add("--timeout", type=float, metavar="SECONDS", help="the longest silence")
    add("--against", metavar="REV", help="also run this version, git ref or folder, as the baseline")
    add("--against-persona", metavar="FILE", help="also run this persona, as the baseline")
    add("--trial", action="append", default=[], metavar="NAME", help="run only this trial")
    add("--runs", type=int, default=1, metavar="N", help="how often to run each trial on each side")
    add("--afresh", action="store_true", help="ignore stored replies")
    add("--dry-run", action="store_true", help="say how many requests would be sent, and send none")


def run(args: argparse.Namespace) -> int:
    endpoint = _endpoint(args)
    with options.open_workspace(args) as workspace:
        values, choices = options.chosen(args, workspace)
        baseline = {"against": args.against, "against_persona": args.against_persona}
        plan = workspace.plan_trials(endpoint, values, runs=args.runs, names=args.trial, **baseline, **choices)
    if args.dry_run and args.format == "json":
        sent = len(plan.to_send(args.afresh))
        write_json({"requests": sent, "stored": len(plan.samples()) - sent})
        return 0
    print(
        f"{endpoint.model} · {endpoint.url}: {plan.describe(args.afresh)}",
        file=sys.stdout if args.dry_run else sys.stderr,
    )
    if args.dry_run:
        return 0
    results = carry_out(plan, args.afresh, _report)
    for fault in results.faults():
        print(result_formats.printable(fault.message), file=sys.stderr)
    if args.format == "json":
        write_json(result_formats.as_json(results))
    else:
        write(result_formats.as_junit(results) if args.format == "junit" else result_formats.as_text(results))
    return 0 if results.passed else 1


def _endpoint(args: argparse.Namespace) -> Endpoint:
    given = {name: getattr(args, name) for name in ("model", "protocol", "max_tokens", "temperature", "timeout")}
    if args.key_env:
        given |= {"key_variable": args.key_env, "keyring": False}
    return endpoint_for(args.endpoint, **given)


def _report(step: Step) -> None:
    if not isinstance(step, Progress):
        print(step, file=sys.stderr)
    elif sys.stderr.isatty():
        print(f"{step.done}/{step.total}", end="\r", file=sys.stderr, flush=True)
