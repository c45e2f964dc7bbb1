"""Give each pathway of a source the record of a load. Only its owner was known before."""

import json
from dataclasses import replace

from pathloom_service.store import contributions, database, datasets
from pathloom_service.store.contributions import Contribution
from pathloom_service.store.migrations import Step


def record_contributions() -> None:
    for row in database.run("sources_without_contributions"):
        source = datasets.by_id(row["id"])
        (whole,), owners = contributions.of(source), json.loads(row["owners"] or "{}")
        parts: dict[str, list[str]] = {}
        for pathway in source.table("pathways")["id"].tolist():
            parts.setdefault(owners.get(pathway, source.owner), []).append(pathway)
        made_of = [
            replace(whole, parts=own)
            if owner == source.owner
            else Contribution(owner, None, None, {"counts": {}, "decisions": []}, own)
            for owner, own in parts.items()
        ]
        contributions.correct(source, made_of)


STEP = Step(3, record_contributions)
