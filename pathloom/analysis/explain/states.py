"""What a mechanism itself records of why a protein has its state, or was left out."""

import pandas as pd

from pathloom.result import Result


def grounds_of(result: Result, protein: str, name: str) -> list[str]:
    """Sentences on a member's basis, confidence and conflict, or on an unexplained regulator."""
    if "knock_out" in result.proteins:
        reasons = result.proteins["reason"][result.proteins["protein"] == protein]
        return list(filter(None, reasons))
    if "state" not in result.proteins or not any(result.proteins.get("basis", ())):
        return []
    rows = result.proteins[
        (result.proteins["protein"] == protein) & (result.proteins["state"] != 0)
    ]
    sentences = []
    for row in rows.to_dict("records"):
        way, seen = "up" if row["state"] > 0 else "down", row.get("measured")
        state = (
            f"It is {way}, which is {row['basis']}, with a confidence of {row['confidence']:.2f}"
        )
        sentences.append(f"{state}: {seen}." if seen else f"{state}.")
        sentences += [f"The evidence conflicts. {row['conflict']}"] * bool(row["conflict"])
    left = result.extras.get("unexplained", pd.DataFrame(columns=["protein"]))
    for row in left[left["protein"] == protein][:1].to_dict("records"):
        sentences.append(f"{name} changed, and is left unexplained. {row['explanation']}")
    return sentences
