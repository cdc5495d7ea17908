"""The token and the certificate, both made at the first start.

A phone can only be told to trust an authority. So the certificate is signed by one of its own,
whose key is then thrown away: trusting it vouches for nothing else.
"""

import datetime
import ipaddress
import re
import secrets
import ssl
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from rm_common.errors import InputError
from rm_console.phone.storage import write_private

TOKEN, KEY, CERTIFICATE = "token", "key.pem", "certificate.pem"
_TOKEN_FORM = re.compile(rb"[A-Za-z0-9_-]{20,100}")
_LIFETIME = datetime.timedelta(days=800)  # iOS refuses more than 825
_SLACK = datetime.timedelta(days=2)  # for clocks that disagree
_PEM = serialization.Encoding.PEM


def load_token(folder: Path) -> str:
    path = folder / TOKEN
    if not path.exists():
        write_private(path, secrets.token_urlsafe(18).encode() + b"\n")
    token = _read_secret(path).strip()
    if not _TOKEN_FORM.fullmatch(token):
        raise _damaged(path)
    return token.decode()


def load_tls(folder: Path, addresses: Sequence[str], now: datetime.datetime) -> ssl.SSLContext:
    """The certificate is renewed when it runs out, or lacks one of the addresses."""
    key, path = _load_key(folder / KEY), folder / CERTIFICATE
    names = [x509.DNSName("localhost"), *map(_general_name, addresses)]
    if not (path.exists() and _still_fits(path, key, names, now)):
        write_private(path, b"".join(c.public_bytes(_PEM) for c in _certify(key, names, now)))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(path, folder / KEY)
    return context


def authority(folder: Path) -> bytes | None:
    """As a phone installs it. A self-signed certificate of release 0.1.0 has none."""
    _, *signers = x509.load_pem_x509_certificates((folder / CERTIFICATE).read_bytes())
    return signers[-1].public_bytes(serialization.Encoding.DER) if signers else None


def _read_secret(path: Path) -> bytes:
    if path.stat().st_mode & 0o077:
        raise InputError(f"{path}: other users have access to it; delete it, or `chmod 600` it")
    return path.read_bytes()


def _damaged(path: Path) -> InputError:
    return InputError(f"{path}: damaged; delete it to have a new one made")


def _load_key(path: Path) -> ec.EllipticCurvePrivateKey:
    if not path.exists():
        encoding = _PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        write_private(path, ec.generate_private_key(ec.SECP256R1()).private_bytes(*encoding))
    content = _read_secret(path)
    try:
        key = serialization.load_pem_private_key(content, password=None)
    except (TypeError, ValueError):
        raise _damaged(path) from None
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        raise _damaged(path)
    return key


def _general_name(address: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(address))
    except ValueError:
        return x509.DNSName(address)


def _still_fits(
    path: Path,
    key: ec.EllipticCurvePrivateKey,
    names: Sequence[x509.GeneralName],
    now: datetime.datetime,
) -> bool:
    try:
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        named = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (ValueError, x509.ExtensionNotFound):
        raise _damaged(path) from None
    in_date = certificate.not_valid_before_utc < now < certificate.not_valid_after_utc - _SLACK
    return in_date and set(names) <= set(named) and certificate.public_key() == key.public_key()


def _certify(
    key: ec.EllipticCurvePrivateKey, names: Sequence[x509.GeneralName], now: datetime.datetime
) -> list[x509.Certificate]:
    """The console's certificate, and then its authority's."""
    signer = ec.generate_private_key(ec.SECP256R1())
    issuer = _name(f"rm_robot authority {secrets.token_hex(3)}")

    def signed(
        subject: x509.Name, owner: ec.EllipticCurvePrivateKey, *more: Any
    ) -> x509.Certificate:
        ca, public = owner is signer, owner.public_key()
        builder = (
            x509.CertificateBuilder(issuer, subject, public, x509.random_serial_number())
            .not_valid_before(now - _SLACK)
            .not_valid_after(now + _LIFETIME)
        )
        builder = builder.add_extension(x509.BasicConstraints(ca, 0 if ca else None), critical=True)
        usage = x509.KeyUsage(not ca, False, False, False, False, ca, False, False, False)
        builder = builder.add_extension(usage, critical=True)  # to sign handshakes, or certificates
        signers = x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key())
        for extension in (x509.SubjectKeyIdentifier.from_public_key(public), signers, *more):
            builder = builder.add_extension(extension, critical=False)
        return builder.sign(signer, hashes.SHA256())

    server = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])
    known_as = x509.SubjectAlternativeName(dict.fromkeys(names))
    return [signed(_name("rm_robot console"), key, known_as, server), signed(issuer, signer)]


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])
