"""From nothing to predictions, on the bundled example."""

import shlex
import shutil
import sys

import typer

from pathloom.example import CONTRASTS, FOLDER, ORGANISM, SIGNED_NAME
from pathloom_service.cli import output
from pathloom_service.cli.data import headline, upload
from pathloom_service.cli.output import say
from pathloom_service.cli.web import signed_link

commands = typer.Typer()
QUERY = """MATCH (a:Protein)-[r:PREDICTED {job: $job}]->(b:Protein)
RETURN r.rank AS rank, a.symbol AS tail, b.symbol AS head, r.sign AS sign
ORDER BY rank LIMIT 12"""


@commands.command()
def demo() -> None:
    """Start the stack, load a small example, find a cascade in it and query the result."""
    from pathloom.client import lab as client
    from pathloom_service import stack

    stack.up()
    lab = client.connect(stack.status().url, stack.environment()["PATHLOOM_ADMIN_TOKEN"])
    say("The example is model-labelled, with illustrative weights: it is not for research.")
    for kind, file, name in (
        ("names", "names.tsv", {"name": "example"}),
        ("interactome", "interactome.tsv", {"name": "example"}),
        ("pathways", "pathways", {"source": "example"}),
        ("interactome", "signed-network.tsv", {"name": SIGNED_NAME}),
        ("regulons", "regulons.tsv", {"name": "example"}),
        ("responses", "responses.gmt", {"name": "example"}),
        ("list", "receptors.txt", {"name": "receptors"}),
    ):
        origin = "Pathloom's example (model-labelled)"
        say(headline(upload(lab, kind, [FOLDER / file], organism=ORGANISM, origin=origin, **name)))
    job = lab.submit(
        "cascade", interactome="example", pathway="example:EGFR", sources="EGFR", size=15
    )
    job.raw_result()
    say(f"\nJob {job.id} found how EGFR reaches its targets. Its first steps, asked in Cypher:")
    say(f"\n{QUERY}\n")
    body = {"cypher": QUERY, "parameters": {"job": job.id}}
    output.print_readable(lab.connection.json("POST", "query", body))
    command = "pathloom" if shutil.which("pathloom") == sys.argv[0] else shlex.quote(sys.argv[0])
    link, minutes = signed_link(lab, job.url)
    print(f"""
See the result drawn: {link}
That link signs you in once, within {minutes} minutes. `{command} web` makes another.

Try next:
  {command} query novelty -p job={job.id}
  {command} run expand --interactome example --proteins EGFR,GRB2,SOS1 -p top=10
  {command} candidates {job.id}
  {command} mechanism {shlex.quote(str(CONTRASTS))} --interactome example --contrast EGF
  {command} load dataset human
  {command} down""")
