"""The list in which entrants are put in order."""

from itertools import count, takewhile

from starlette.datastructures import FormData

from season.web.pages.guards import field
from season.web.pages.organiser import fields
from season.web.pages.viewer import Viewer

MOST = 512
"""Any more keep the order that they have."""


def ordered(viewer: Viewer, sent: FormData) -> list[tuple[int, str]]:
    """Each line's number and club, the best first. The rest make room for one that is given a new place."""
    lines = list(takewhile(lambda at: f"club-{at}" in sent, count(1)))
    wanted = {at: fields.whole(viewer, field(sent, f"place-{at}")) or at for at in lines}
    order = [at for at in lines if wanted[at] == at]
    for at in sorted(set(lines) - set(order), key=lambda at: (wanted[at], -at)):
        order.insert(max(0, wanted[at] - 1), at)
    return [(at, field(sent, f"club-{at}")) for at in order]
