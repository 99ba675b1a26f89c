"""What `reach` answers: the findings, as JSON and as pictures."""

from dataclasses import asdict, dataclass
from typing import Any

from season.reach import pictures
from season.reach.rows import Findings
from season.svg.graph import graph_picture


@dataclass(frozen=True, slots=True)
class ReachReport(Findings):
    """Its fields are the keys of `season reach --format json`."""

    def as_json(self) -> dict[str, Any]:
        data = asdict(self)
        del data["_graph"]
        data["edges"] = [{"from": it.pop("source"), "to": it.pop("target"), **it} for it in data["edges"]]
        return data

    def branch_graph(self, language: str = "en") -> str:
        """SVG, with the witness marked, or else the walk that always takes the first choice."""
        return graph_picture(pictures.branches(self, self._graph(language), language), language)

    def heat_map(self, language: str = "en") -> str:
        """SVG, with each edge as strong as the share of walks that take it."""
        return graph_picture(pictures.heat(self, self._graph(language), language), language)
