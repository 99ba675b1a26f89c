"""Clubs of one name on one page, which are told apart by their ids."""

from collections import defaultdict

from markupsafe import Markup


class Namesakes:
    def __init__(self) -> None:
        self._clubs = defaultdict[str, set[str]](set)

    @property
    def found(self) -> bool:
        return any(len(clubs) > 1 for clubs in self._clubs.values())

    def name(self, club: str, name: str) -> Markup:
        self._clubs[name].add(club)
        if len(self._clubs[name]) == 1 or club == name:
            return Markup("<bdi>{}</bdi>").format(name)
        return Markup('<span class="namesake"><bdi>{}</bdi> <small><bdi>{}</bdi></small></span>').format(
            name, club
        )
