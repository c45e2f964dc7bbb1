"""Precision against recall, from an evaluation's table of curves."""

from collections.abc import Mapping
from itertools import cycle

import pandas as pd
from nicegui import ui

from pathloom.analysis.evaluation import BASELINE, COMPOSITE
from pathloom.drawing.style import FAINT_INK
from pathloom.studies.praug_plots import PALETTE
from pathloom_service.operations import scoring
from pathloom_service.store.records import Row
from pathloom_service.web.widgets import box, figures, text

NEGATIVES = {"precision": "Sampled negatives", "precision_all": "All negatives"}


def curves(tables: Mapping[str, pd.DataFrame]) -> None:
    """An evaluation's curves, under the scores that go with what is chosen."""

    def draw() -> None:
        rows = table[(table["pathway"] == pathway.value) & (table["level"] == level.value)]
        scores = tables["composite" if pathway.value == COMPOSITE else "scores"]
        scores = scores[scores["level"] == level.value]
        if pathway.value != COMPOSITE:
            scores = scores[scores["pathway"] == pathway.value]
        with place.clear():
            _best_score(scores, "all" if negatives.value == "precision_all" else "sampled")
            ui.echart(_options(rows, str(negatives.value)), renderer="svg").classes("curves")

    table = tables["curves"]
    if table.empty:
        return
    pathways = sorted(table["pathway"].unique(), key=lambda key: key != COMPOSITE)
    # The composite of one pathway is that pathway.
    pathways = pathways[1:] if len(pathways) == 2 else pathways
    levels = table["level"].unique().tolist()
    with box("line"):
        pathway = ui.select(pathways, label="Pathway", value=pathways[0], on_change=draw)
        pathway.classes("grow").set_visibility(len(pathways) > 1)
        level = ui.select(levels, label="Of", value=levels[0], on_change=draw).classes("grow")
        negatives = ui.select(NEGATIVES, label="Against", value="precision", on_change=draw)
        negatives.classes("grow")
    place = box("stack")
    draw()


def _best_score(scores: pd.DataFrame, negatives: scoring.Negatives) -> None:
    scored = {row["label"]: scoring.score(row, negatives) for row in scores.to_dict("records")}
    if scored:
        label, best = max(scored.items(), key=lambda each: each[1].fmax)
        with box("stack tight").props("data-testid=score"):
            of = f" of {label}, the best" * (len(scored) > 1)
            found = {"precision": best.precision, "recall": best.recall, f"Fmax{of}": best.fmax}
            found["by confidence alone"] = best.baseline
            figures({name: f"{value:.3f}" for name, value in found.items() if value is not None})
            text(best.sentence, "faint small")


def _options(rows: pd.DataFrame, precision: str) -> Row:
    looks = zip(cycle(PALETTE), cycle(["solid"] * len(PALETTE) + ["dashed"] * len(PALETTE)))
    series = []
    for label, points in rows.groupby("label", sort=False):
        colour, dashes = (FAINT_INK, "dotted") if label == BASELINE else next(looks)
        series.append(
            {
                "type": "line",
                "name": label,
                "data": points[["recall", precision]].round(4).to_numpy().tolist(),
                # An unranked result is one point.
                "showSymbol": len(points) == 1,
                "symbol": "circle",
                "symbolSize": 9,
                "color": colour,
                "lineStyle": {"type": dashes, "width": 2},
            }
        )
    axis = {"min": 0, "max": 1, "nameLocation": "middle", "nameGap": 30}
    return {
        "animation": False,
        "textStyle": {"fontFamily": "Roboto"},
        "grid": {"left": 48, "right": 14, "top": 14, "bottom": 76},
        "xAxis": {**axis, "name": "Recall"},
        "yAxis": {**axis, "name": "Precision"},
        "legend": {"type": "scroll", "bottom": 0},
        # Rich text is drawn by the chart, so no name is ever read as HTML.
        "tooltip": {"trigger": "axis", "renderMode": "richText"},
        "series": series,
    }
