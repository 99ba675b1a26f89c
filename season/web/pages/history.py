"""A club's history on its page: the narrator's sentences, with names and links in place of ids."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from markupsafe import Markup

from season.text.narrator import Narrator
from season.web.pages.links import url
from season.web.pages.viewer import Viewer

# What a player would not miss.
UNSHOWN = ("hidden", "club.roster_set", "battlefield.taken")
_LINK = Markup('<a href="{}">{}</a>')


class PageNarrator(Narrator):
    def __init__(self, viewer: Viewer, club: str) -> None:
        super().__init__(viewer.words, club)
        self._viewer = viewer

    def name(self, kind: str, id: str, data: Mapping[str, Any]) -> str:
        match kind:
            case "club":
                return self._viewer.league.names([id])[id]
            case "island":
                return self._viewer.titles.island(id, data.get("season"))
            case "round":
                return self._viewer.titles.round(id)
        return _LINK.format(url("runs", id), id)

    def venue(self, round: str, battlefield: str | None) -> str:
        address = url("battlefields", battlefield) if battlefield else url("rounds", round)
        return _LINK.format(address, self._viewer.titles.round(round))

    def when(self, moment: datetime) -> str:
        return self._viewer.words.when(moment)
