"""Takes a port, and says where the server can be reached."""

import errno
import ipaddress
import socket
import sys

import psutil
import segno

from explorer.hosting.joining import FIELD
from explorer.hosting.options import EVERY_INTERFACE, LOOPBACK, Options
from htm.errors import InputError

USUAL_PORT = 5006
# Containers, virtual machines and tunnels, whose addresses a student is unlikely to reach.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox",
            "tun", "utun", "tap", "wg", "tailscale", "zt")  # fmt: skip


def listen(host: str, port: int | None) -> socket.socket:
    """With no port given, take the usual one or else any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    wanted = USUAL_PORT if port is None else port
    try:
        return socket.create_server(
            (host, wanted), family=family, backlog=1024, dualstack_ipv6=host == "::"
        )
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) != errno.EADDRINUSE:
            reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
            raise InputError(f"Cannot listen on {host}, port {wanted}: {reason}.") from None
        if port is not None:
            raise InputError(f"Port {port} is in use. Choose another, or omit --port.") from None
    return listen(host, 0)


def network_addresses() -> list[str]:
    """This machine's addresses, the one most likely to be the classroom's first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda each: (each[0], each[1].is_link_local, not each[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback]


def addresses(options: Options, port: int) -> list[str]:
    """Where visitors go, the best first."""
    if options.url:
        return [options.url.rstrip("/") + "/"]
    hosts = network_addresses() if options.host in (EVERY_INTERFACE, "::") else [options.host]
    names = [f"[{host}]" if ":" in host else host for host in hosts or [LOOPBACK]]
    return [f"http://{name}:{port}/" for name in names]


def join_link(address: str, code: str) -> str:
    return f"{address}?{FIELD}={code}"


def announce(options: Options, port: int) -> None:
    address, *others = addresses(options, port)
    if options.code is None:
        lines = [f"HTM Explorer is at {address} (Ctrl+C stops it)"]
    else:
        link = join_link(address, options.code)
        _print_qr_code(link)
        lines = [
            f"Students join at {link} (Ctrl+C stops it)",
            f"Or they open {address} and type the code {options.code}",
            f"For the projector: {address}invite",
        ]
    if options.host == EVERY_INTERFACE and not network_addresses():
        lines.append("This machine is on no network, so nobody else can reach it yet.")
    if others:
        lines.append(f"On this machine's other networks: {' '.join(others)}")
    if options.url:
        lines.append(f"The proxy reaches it at http://{options.host}:{port}/")
    print("\n".join(lines), flush=True)


def _print_qr_code(link: str) -> None:
    # Half blocks make it small enough for a terminal of 24 lines, but need Unicode.
    has_unicode = "utf" in (sys.stdout.encoding or "").lower()
    segno.make_qr(link).terminal(compact=has_unicode, border=2)
