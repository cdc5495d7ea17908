"""The link that lets a phone in, as text and as a QR code."""

import io
import ipaddress
from collections.abc import Sequence

import ifaddr
import segno

from rm_console.phone.settings import EVERY_ADDRESS


def addresses_of(host: str) -> list[str]:
    """Where a server that listens on `host` is reached, the likeliest for a phone first."""
    if host != EVERY_ADDRESS:
        return [host]
    # Linux names wireless interfaces wlan0, wlp2s0 and so on.
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: not adapter.name.startswith("wl"))
    found = [str(ip.ip) for adapter in adapters for ip in adapter.ips if ip.is_IPv4]
    return sorted(found, key=_is_loopback)


def link(address: str, port: int, token: str) -> str:
    """A browser never sends the part after #, so the token stays out of logs."""
    return f"https://{f'[{address}]' if ':' in address else address}:{port}/#token={token}"


def qr_svg(url: str) -> bytes:
    picture = io.BytesIO()
    segno.make(url).save(picture, kind="svg", scale=6, light="white")
    return picture.getvalue()


def announcement(addresses: Sequence[str], port: int, token: str) -> str:
    links = [link(address, port, token) for address in addresses]
    text = io.StringIO()
    print(*(f"Open {url}" for url in links), sep="\n", file=text)
    segno.make(links[0]).terminal(text, compact=True, border=2)
    print("The certificate is the console's own, so the browser asks before it goes on.", file=text)
    if _is_loopback(addresses[0]):
        print(f"Only this computer can connect. For phones, use host {EVERY_ADDRESS}.", file=text)
    return text.getvalue()


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"
