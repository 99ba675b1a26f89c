"""A picture, read back."""

import re
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


class Picture:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg.encode())
        self.nodes = {group.get("data-node"): group for group in self.root.iterfind(".//*[@data-node]")}
        self.edges = self.root.findall(".//*[@data-from]")
        self.texts = [text.text for text in self.root.iter(f"{SVG}text") if text.text]

    def pairs(self, **having):
        return sorted(
            (edge.get("data-from"), edge.get("data-to"))
            for edge in self.edges
            if all(edge.get(f"data-{name}") == value for name, value in having.items())
        )

    def frame(self, node):
        return self.nodes[node].find(f"{SVG}rect")

    def box(self, node):
        return tuple(int(self.frame(node).get(name)) for name in ("x", "y", "width", "height"))

    def legend(self):
        return [text.text for text in self.root.find(".//*[@data-legend]").iter(f"{SVG}text")]


def points_along(edge):
    """Points on an edge's line, by de Casteljau's construction."""
    here = None
    for _, numbers in re.findall(r"([MLQC])([-\d ]+)", edge.find(f"{SVG}path").get("d")):
        values = list(map(int, numbers.split()))
        given = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]
        for step in range(17) if here is not None else ():
            points = [here, *given]
            while len(points) > 1:
                points = [
                    point + (points[at + 1] - point) * step / 16 for at, point in enumerate(points[:-1])
                ]
            yield points[0].real, points[0].imag
        here = given[-1]
