"""The addresses of pages."""

import re
from functools import partial
from urllib.parse import parse_qsl, quote, urlencode, urlsplit


def url(*segments: str, **query: object) -> str:
    """Parameters that are None or empty are left out."""
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")}, doseq=True)
    return "/" + "/".join(quote(segment, safe="") for segment in segments) + (f"?{given}" if given else "")


def with_query(address: str, **query: object) -> str:
    """The same address with these parameters, in place of any that it has of their names."""
    parts = urlsplit(address)
    return parts._replace(query=urlencode(dict(parse_qsl(parts.query)) | query)).geturl()


def _by_id(section: str, id: str, **query: object) -> str:
    """Browsers and proxies rewrite slashes and dots in a path, escaped or not, so such an id goes in the query."""
    return url(section, id, **query) if re.fullmatch(r"[\w-]+", id) else url(section, id=id, **query)


club_url, player_url = partial(_by_id, "clubs"), partial(_by_id, "players")


def local(address: str) -> str:
    """An address that a form sent back, if it stays on this site; else the front page."""
    return address if re.fullmatch(r"/(?!/)[!-\[\]-~]*", address) else "/"


def key_link(site: str, key: str, to: str | None = None) -> str:
    """A link that signs a captain in. Browsers send its fragment to no server, and in no `Referer`."""
    return f"{site.rstrip('/')}{url('sign-in', next=to)}#{key}"
