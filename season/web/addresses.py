"""Where a webhook may be sent. The address that is checked is the one that is connected to."""

import socket
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from season import Refusal
from season.text.plain import phrase

LONGEST_URL = 2_000
_NAT64 = ip_network("64:ff9b::/96")


class BadUrl(Refusal):
    pass


class PrivateAddress(Refusal):
    def __init__(self, host: str) -> None:
        super().__init__(
            phrase(
                "{host} is not a public address; to allow it, start `season serve --allow-private-webhooks`",
                host=host,
            )
        )


@dataclass(frozen=True, slots=True)
class Target:
    secure: bool
    host: str
    port: int
    path: str


def target_of(url: str) -> Target:
    if len(url) > LONGEST_URL or not all("!" <= character <= "~" for character in url):
        raise BadUrl("a URL has at most {most:,} characters, all ASCII and none a space", most=LONGEST_URL)
    try:
        parts = urlsplit(url)
        secure, host, port = parts.scheme == "https", parts.hostname, parts.port
        (host or "").encode("idna")
    except ValueError as error:
        raise BadUrl("{url!r} is not a URL: {error}", url=url, error=error) from None
    if parts.scheme not in ("http", "https") or not host or port == 0:
        raise BadUrl("{url!r} is not a URL such as https://game.example/hooks", url=url)
    if "@" in parts.netloc:
        raise BadUrl("a webhook's URL takes no password; verify its signature instead")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(secure, host, port or (443 if secure else 80), path)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        inner = ip_address(int(ip) % 2**32) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner is None and ip.is_site_local:
            return False
        ip = inner or ip
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def check_url(url: str, *, allow_private: bool) -> None:
    """Asks no name server: a name can change its address, so it is judged at each connection."""
    target = target_of(url)
    if allow_private:
        return
    if f".{target.host}".rstrip(".").endswith(".localhost"):
        raise PrivateAddress(target.host)
    try:
        resolve(target, allow_private=False, flags=socket.AI_NUMERICHOST)
    except socket.gaierror:
        return


def resolve(target: Target, *, allow_private: bool, flags: int = 0) -> list[str]:
    found = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM, flags=flags)
    addresses = [str(entry[4][0]) for entry in found]
    if not allow_private and not all(map(is_public, addresses)):
        raise PrivateAddress(target.host)
    return addresses
