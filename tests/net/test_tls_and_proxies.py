import select
import socket
import ssl
from datetime import UTC, datetime, timedelta

import loopback
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from loopback import redirect, serve

from stdlore.errors import UsageError
from stdlore.net import transport
from stdlore.net.errors import RefusedError, UnreachableError


def certificate(name, key, issuer_key, *extensions):
    subject, issuer = (x509.Name.from_rfc4514_string(f"CN={text}") for text in (name, "Test CA"))
    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
    )
    builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    builder = builder.add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False)
    for extension, critical in extensions:
        builder = builder.add_extension(extension, critical)
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    """A folder with a private authority's certificate, and the key and certificate that it gave to public.test."""
    folder = tmp_path_factory.mktemp("authority")
    root, leaf = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    signs = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
    (folder / "ca.pem").write_bytes(
        certificate("Test CA", root, root, (x509.BasicConstraints(True, None), True), (signs, True))
    )
    key = leaf.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    names = x509.SubjectAlternativeName([x509.DNSName("public.test")])
    serves = x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH])
    (folder / "site.pem").write_bytes(key + certificate("public.test", leaf, root, (names, False), (serves, False)))
    return folder


@pytest.fixture
def secure(stack, authority, monkeypatch):
    for name in transport.CA_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(authority / "site.pem")
    return stack.enter_context(serve({"/page": "secret"}, tls=context))


@pytest.fixture
def proxy(elsewhere, monkeypatch):
    """Answers plain requests itself, and tunnels each CONNECT to that port on loopback."""

    def tunnel(handler):
        elsewhere.requests.append(loopback.Request("CONNECT", handler.path, handler.headers, b""))
        with socket.create_connection(("127.0.0.1", int(handler.path.rpartition(":")[2]))) as far:
            handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {far: handler.connection, handler.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
        handler.close_connection = True

    monkeypatch.setattr(elsewhere.RequestHandlerClass, "do_CONNECT", tunnel, raising=False)
    monkeypatch.setenv("http_proxy", elsewhere.host)
    monkeypatch.setenv("https_proxy", f"http://ann:pass@{elsewhere.host}")
    return elsewhere


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT"])
def test_a_private_authority_is_trusted_once_it_is_named(secure, authority, connect, monkeypatch, variable):
    url = f"https://public.test:{secure.port}/page"
    with pytest.raises(UnreachableError, match=r"not trusted.*SSL_CERT_FILE"):
        connect().get(url)
    monkeypatch.setenv(variable, str(authority / "ca.pem"))
    assert connect().get(url).text == "secret"


def test_a_certificate_for_another_name_is_refused(secure, authority, connect, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority / "ca.pem"))
    with pytest.raises(UnreachableError, match="not trusted"):
        connect().get(f"https://other.test:{secure.port}/page")


def test_a_missing_authority_file_is_named(secure, connect, monkeypatch, tmp_path):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "none.pem"))
    with pytest.raises(UsageError, match="REQUESTS_CA_BUNDLE"):
        connect().get(f"https://public.test:{secure.port}/page")


def test_tls_goes_through_the_proxy_and_its_password_stops_there(secure, authority, proxy, connect, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority / "ca.pem"))
    assert connect().get(f"https://public.test:{secure.port}/page").text == "secret"
    assert proxy.paths == [f"public.test:{secure.port}"]
    assert proxy.requests[0].headers["Proxy-Authorization"] == "Basic YW5uOnBhc3M="
    assert "Proxy-Authorization" not in secure.requests[0].headers


def test_loopback_and_no_proxy_hosts_are_reached_directly(site, proxy, web, monkeypatch):
    monkeypatch.setenv("no_proxy", "other.test")
    for host in ("public.test", "other.test", "127.0.0.1"):
        web.get(f"http://{host}:{site.port}/page")
    assert (proxy.paths, len(site.paths)) == ([f"http://public.test:{site.port}/page"], 2)


@pytest.mark.parametrize("target", ["http://intranet.test/", "https://intranet.test/", "http://unknown.test/"])
@pytest.mark.parametrize("trusted", ["", "http://public.test"])
def test_the_proxy_is_not_asked_for_what_the_guard_cannot_admit(proxy, connect, target, trusted):
    proxy.routes["/hop"] = redirect(target)
    with pytest.raises(RefusedError):
        connect(trusted=trusted).get("http://public.test/hop")
    assert proxy.paths == ["http://public.test/hop"]


def test_a_users_fetch_works_where_only_the_proxy_has_dns(secure, authority, proxy, connect, dns, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority / "ca.pem"))
    dns.clear()
    proxy.routes["/hop"] = redirect(f"https://public.test:{secure.port}/page")
    assert connect(trusted="http://other.test").get("http://other.test/hop").text == "secret"
    with pytest.raises(RefusedError):
        connect().get(f"https://public.test:{secure.port}/page")


def test_an_unusable_proxy_setting_is_named_without_its_password(connect, monkeypatch):
    monkeypatch.setenv("http_proxy", "socks5://ann:hunter2@localhost:1080")
    with pytest.raises(UsageError, match="proxy setting") as caught:
        connect().get("http://public.test/")
    assert "hunter2" not in str(caught.value)
