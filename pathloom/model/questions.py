"""The questions that a lab brings to a method, and the methods to try first."""

from typing import Literal

Question = Literal["routes", "measurements", "hits", "controls"]

QUESTIONS: dict[Question, str] = {
    "routes": "How does the signal get from these receptors to those transcription factors?",
    "measurements": "What was switched on or off in my experiment, and through what?",
    "hits": "What joins the hits of my list, and what else belongs with them?",
    "controls": "What should we knock out or inhibit to change this readout?",
}
RECOMMENDED = ("cascade", "weave", "causal", "expand", "controls")
