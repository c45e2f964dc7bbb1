"""One layout and one style for every picture of a result: figures, the web page and Cytoscape."""

from pathloom.drawing.laying_out import Edge, Layout, Node, layout
from pathloom.drawing.selection import readable_count, readable_top
from pathloom.drawing.style import EDGE_STYLES, FONT_SIZE, NODE_STYLES
from pathloom.drawing.titles import title_of

__all__ = [
    "EDGE_STYLES",
    "FONT_SIZE",
    "NODE_STYLES",
    "Edge",
    "Layout",
    "Node",
    "layout",
    "readable_count",
    "readable_top",
    "title_of",
]
