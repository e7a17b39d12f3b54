# SPDX-License-Identifier: Apache-2.0
"""The options that say which MQTT broker to use, and how."""

import argparse
import ipaddress
import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ntru import arguments, console, inputs
from ntru.gateway.address import Address

PASSWORD_VARIABLE = "NTRU_MQTT_PASSWORD"
TOPIC = "ntru/{node}/reading"
STATUS_TOPIC = "ntru/gateway/{gateway}/status"
STATE_TOPIC = "ntru/{node}/state"
COMMAND_PREFIX = "ntru/{node}"
BIRTH_TOPIC = "homeassistant/status"

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_FIELD = re.compile(r"\{(node|name|gateway)\}")
#: MQTT allows 65,535 bytes, and a character of a name can take 12.
_NAME_MAX = 256
_TEMPLATE_MAX = 200


@dataclass(frozen=True)
class Discovery:
    prefix: str
    #: Where Home Assistant says that it has started.
    birth_topic: str
    #: Seconds of silence after which a node is unavailable; None to go by its interval.
    late: float | None


@dataclass(frozen=True)
class Settings:
    address: Address
    user: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None
    version_5: bool
    template: str
    status_template: str
    state_template: str
    discovery: Discovery | None

    def status_topic(self, gateway: str) -> str:
        return self.status_template.replace("{gateway}", gateway)

    def state_topic(self, node: int, gateway: str) -> str:
        return self.state_template.replace("{node}", str(node)).replace("{gateway}", gateway)

    def topic(self, node: int, name: str, gateway: str) -> str:
        fields = {"node": str(node), "name": _level(name[:_NAME_MAX]) or str(node)}
        return _FIELD.sub(lambda found: fields.get(found[1], gateway), self.template)


def _level(text: str) -> str:
    """Percent-encoding, so that it is one level of a topic, with no wildcard and no `$`."""
    return "".join(
        each if each.isalnum() or each in "-._~" else "".join(f"%{b:02X}" for b in each.encode())
        for each in text
    )


def _template(text: str) -> str:
    fixed = _FIELD.sub("x", text)
    if not 0 < len(text) <= _TEMPLATE_MAX or not text.isprintable() or re.search("[#+${}]", fixed):
        raise argparse.ArgumentTypeError(
            f"{text!r} is no topic of 1 to {_TEMPLATE_MAX} characters without # + $ or braces"
        )
    return text


def _status_template(text: str) -> str:
    if "{node}" in text or "{name}" in text:
        raise argparse.ArgumentTypeError(f"{text!r} is for no one node")
    return _template(text)


def _state_template(text: str) -> str:
    """A retained state under a name would outlive a renaming."""
    if "{node}" not in text or "{name}" in text:
        raise argparse.ArgumentTypeError(f"{text!r} needs {{node}}, and takes no {{name}}")
    return _template(text)


def _command_prefix(text: str) -> str:
    if text.split("/").count("{node}") != 1 or text.count("{node}") > 1 or "{name}" in text:
        raise argparse.ArgumentTypeError(f"{text!r} needs {{node}} as one level, and no {{name}}")
    return _template(text)


def _fixed_topic(text: str) -> str:
    if _FIELD.search(text):
        raise argparse.ArgumentTypeError(f"{text!r} takes no field in braces")
    return _template(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("MQTT").add_argument
    add("--mqtt", metavar="URL", help="publish to mqtt://[USER@]HOST[:PORT]; mqtts:// is TLS")
    add(
        "--mqtt-password-file",
        type=Path,
        metavar="FILE",
        help=f"holds the user's password (default: ${PASSWORD_VARIABLE})",
    )
    add("--mqtt-ca", type=Path, metavar="FILE", help="trust these certificates, not the system's")
    add("--mqtt-cert", type=Path, metavar="FILE", help="the client's certificate")
    add("--mqtt-key", type=Path, metavar="FILE", help="its private key, if that is a file apart")
    add(
        "--mqtt-topic",
        type=_template,
        metavar="TEMPLATE",
        help=f"may hold {{node}}, {{name}} and {{gateway}} (default: {TOPIC})",
    )
    add(
        "--mqtt-status-topic",
        type=_status_template,
        metavar="TEMPLATE",
        help=f"may hold {{gateway}} (default: {STATUS_TOPIC})",
    )
    add(
        "--mqtt-state-topic",
        type=_state_template,
        metavar="TEMPLATE",
        help=f"for each node's online, late or revoked (default: {STATE_TOPIC})",
    )
    add(
        "--mqtt-commands",
        type=_command_prefix,
        nargs="?",
        const=COMMAND_PREFIX,
        metavar="PREFIX",
        help="take commands on PREFIX/command, and answer on PREFIX/result (default: %(const)s)",
    )
    add(
        "--mqtt-password-in-clear",
        action="store_const",
        const=True,
        help="send the password to another machine without TLS",
    )
    add("--mqtt-version", choices=("5", "3.1.1"), help="default: 5")
    add(
        "--home-assistant",
        type=_fixed_topic,
        nargs="?",
        const="homeassistant",
        metavar="PREFIX",
        help="announce each node's values to Home Assistant (default prefix: %(const)s)",
    )
    add(
        "--home-assistant-birth",
        type=_fixed_topic,
        metavar="TOPIC",
        help=f"where it says `online` when it starts (default: {BIRTH_TOPIC})",
    )
    add(
        "--home-assistant-late",
        type=arguments.within(float, 1, 1e9),
        metavar="SECONDS",
        help="a node that is silent for so long is unavailable (default: by its interval)",
    )


def _password(path: Path | None) -> str | None:
    if path is None:
        return os.environ.get(PASSWORD_VARIABLE)
    with path.open("rb") as file:
        data = file.read(0x10000)
    password = inputs.text(data).rstrip("\r\n")
    if not password or "\n" in password or len(data) == 0x10000:
        raise ValueError(f"{path} must hold one line, the password")
    return password


def _no_passphrase() -> str:
    raise OSError("the key has a passphrase")


def _tls(ca: Path | None, certificate: Path | None, key: Path | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca)
    except OSError as error:
        raise ValueError(f"{ca} does not hold certificates in PEM: {error}") from None
    try:
        if certificate is not None:
            context.load_cert_chain(certificate, key, _no_passphrase)
    except OSError as error:
        raise ValueError(f"cannot use {certificate} with {key or 'its key'}: {error}") from None
    return context


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _discovery(options: argparse.Namespace) -> Discovery | None:
    birth, late = options.home_assistant_birth, options.home_assistant_late
    if options.home_assistant is not None:
        return Discovery(options.home_assistant, birth or BIRTH_TOPIC, late)
    if birth or late:
        raise console.UsageError(
            f"--home-assistant-{'birth' if birth else 'late'} needs --home-assistant"
        )
    return None


def chosen(options: argparse.Namespace) -> Settings | None:
    given = [
        f"--{name.replace('_', '-')}"
        for name, value in vars(options).items()
        if name.startswith(("mqtt_", "home_assistant")) and value is not None
    ]
    if options.mqtt is None:
        if given:
            raise console.UsageError(f"{given[0]} needs --mqtt")
        return None
    try:
        url = urlsplit(options.mqtt)
        port = url.port or _PORTS[url.scheme]
        if url.scheme not in _PORTS or not url.hostname or url.path.strip("/") or url.query:
            raise ValueError
        url.hostname.encode("idna")
    except (KeyError, ValueError):
        raise console.UsageError("--mqtt takes mqtt://[USER@]HOST[:PORT], or mqtts://") from None

    secure, template = url.scheme == "mqtts", options.mqtt_topic or TOPIC
    problems = {
        "anyone here can read a command line: give the password with --mqtt-password-file": (
            url.password is not None
        ),
        "a password needs a user, as in mqtts://USER@HOST": (
            options.mqtt_password_file and not url.username
        ),
        "certificates need mqtts://": not secure and (options.mqtt_ca or options.mqtt_cert),
        "--mqtt-topic is that of the nodes' states: move those with --mqtt-state-topic": (
            template == (options.mqtt_state_topic or STATE_TOPIC)
        ),
        "--mqtt-key needs --mqtt-cert": options.mqtt_key and not options.mqtt_cert,
    }
    for problem, found in problems.items():
        if found:
            raise console.UsageError(problem)
    password = _password(options.mqtt_password_file) if url.username else None
    if password and not (secure or _is_loopback(url.hostname) or options.mqtt_password_in_clear):
        raise console.UsageError(
            f"anyone on the way to {url.hostname} could read the password:"
            " use mqtts://, or add --mqtt-password-in-clear"
        )
    return Settings(
        Address(url.hostname, port),
        unquote(url.username) if url.username else None,
        password,
        _tls(options.mqtt_ca, options.mqtt_cert, options.mqtt_key) if secure else None,
        options.mqtt_version != "3.1.1",
        template,
        options.mqtt_status_topic or STATUS_TOPIC,
        options.mqtt_state_topic or STATE_TOPIC,
        _discovery(options),
    )
