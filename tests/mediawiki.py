"""Debian's MediaWiki on loopback, with PHP's own server and SQLite."""

import contextlib
import os
import socket
import subprocess
import time
from pathlib import Path
from xml.sax.saxutils import escape

PROGRAM = Path("/usr/share/mediawiki")

_SETTINGS = """
$wgMainCacheType = CACHE_NONE;
$wgCacheDirectory = __DIR__ . '/cache';
$wgEnableUploads = false;
$wgPingback = false;
$wgUseInstantCommons = false;
$wgJobRunRate = 0;
"""


@contextlib.contextmanager
def serve_wiki(folder, pages, language="en"):
    """Install a wiki in `folder` with `pages`, a mapping of titles to wikitext, and give its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        command = ["php", PROGRAM / "maintenance" / script, *arguments]
        subprocess.run(command, env=environment, check=True, capture_output=True)

    places = ["--dbpath", folder, "--confpath", folder, "--server", f"http://{host}", "--scriptpath", ""]
    account = ["--pass", "only-for-this-test", "Acme Wiki", "Admin"]
    maintain("install.php", "--dbtype", "sqlite", "--lang", language, "--skins", "Vector", *places, *account)
    settings.write_text(settings.read_text(encoding="utf-8") + _SETTINGS, encoding="utf-8")
    (folder / "pages.xml").write_text(_dump(pages), encoding="utf-8")
    maintain("importDump.php", folder / "pages.xml")
    command = ["php", "-d", "opcache.enable_cli=1", "-S", host, "-t", PROGRAM]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            _wait_for(host)
            yield f"http://{host}"
        finally:
            server.terminate()


def _dump(pages):
    revisions = (
        f"<page><title>{escape(title)}</title><revision><contributor><ip>127.0.0.1</ip></contributor>"
        f"<text>{escape(text)}</text></revision></page>"
        for title, text in pages.items()
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{"".join(revisions)}</mediawiki>'


def _wait_for(host):
    name, port = host.split(":")
    for _ in range(200):
        with contextlib.suppress(OSError), socket.create_connection((name, int(port))):
            return
        time.sleep(0.05)
    raise TimeoutError("PHP did not start")
