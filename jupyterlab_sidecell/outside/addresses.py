"""Which addresses a fetch may connect to."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from traitlets import Bunch, List, TraitError, Unicode, validate

from ..admin.strict import StrictConfigurable

Address = IPv4Address | IPv6Address

NAT64 = ip_network("64:ff9b::/96")
# Not public, although some versions of Python say so. The last is a cloud's host agent.
SPECIAL = [ip_network(block) for block in ("192.0.0.0/24", "fec0::/10", "168.63.129.16/32")]


class SidecellWeb(StrictConfigurable):
    """The administrator's settings for `fetch_url`."""

    allowed_networks = List(
        Unicode(),
        help="Private addresses or networks that may be fetched, such as '10.20.0.0/16'.",
    ).tag(config=True)

    @validate("allowed_networks")
    def _check_networks(self, proposal: Bunch) -> object:
        for network in proposal.value:
            try:
                ip_network(network, strict=False)
            except ValueError as error:
                raise TraitError(f"SidecellWeb.allowed_networks: {error}") from error
        return proposal.value

    def allows(self, address: Address) -> bool:
        address = _unwrapped(address)
        networks = (ip_network(network, strict=False) for network in self.allowed_networks)
        return _is_public(address) or any(address in network for network in networks)


async def resolve(host: str) -> list[Address]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for, if any."""
    if isinstance(address, IPv4Address):
        return address
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: Address) -> bool:
    if address.is_multicast or address.is_reserved:
        return False
    return address.is_global and not any(address in network for network in SPECIAL)
