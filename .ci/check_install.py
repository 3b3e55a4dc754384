"""Install the core outside the checkout, from a wheel and from a git URL, and use it with nothing writable in it."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.browser.driving import launch, settle  # noqa: E402

# Root may write to a read-only folder unless it gives that right up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def call(*command: object, **details) -> subprocess.CompletedProcess:
    return subprocess.run([str(word) for word in command], **{"check": True, "text": True} | details)


def check_commands(weaktie: list[str], where: dict) -> None:
    result = json.loads(call(*weaktie, "run", "demo", "--json", stdout=subprocess.PIPE, **where).stdout)
    assert result["reranked"]["cegc"] > result["baseline"]["cegc"]
    call(*weaktie, "report", "demo", "--out", "report.html", **where)
    neural = call(*weaktie, "run", "demo", "--recommender", "frediech", check=False, stderr=subprocess.PIPE, **where)
    assert neural.returncode == 2 and "[neural]" in neural.stderr, neural.stderr


def check_dashboard(weaktie: list[str], where: dict) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([*weaktie, "app", "--port", str(port)], **where)
    try:
        with sync_playwright() as playwright:
            page = launch(playwright).new_page()
            page.set_default_timeout(120_000)
            for _ in range(120):
                try:
                    page.goto(f"http://127.0.0.1:{port}")
                    break
                except Error:
                    time.sleep(0.5)
            page.locator("canvas").first.wait_for()
            for name in sorted(path.stem for path in (ROOT / "pages").glob("*.py") if path.stem != "explore"):
                page.goto(f"http://127.0.0.1:{port}/{name}")
                settle(page)
                assert not page.get_by_test_id("stException").all_inner_texts(), name
    finally:
        server.kill()
        server.wait()


with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    call(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT, stdout=subprocess.DEVNULL)
    call(sys.executable, "-m", "venv", folder / "env")
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line]
    (folder / "pins.txt").write_text("\n".join(pins))
    install = [folder / "env/bin/pip", "install", "--quiet", "--constraint", folder / "pins.txt"]
    weaktie = [*UNPRIVILEGED, str(folder / "env/bin/weaktie")]
    homes = {"WEAKTIE_CACHE": str(folder / "cache"), "XDG_CACHE_HOME": str(folder / "xdg")}
    where = {"cwd": folder, "env": os.environ | homes | {"STREAMLIT_SERVER_HEADLESS": "true"}}

    for source in ([next(folder.glob("*.whl"))], ["--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}"]):
        call(*install, *source)
        call("chmod", "-R", "a-w", folder / "env")
        try:
            check_commands(weaktie, where)
            check_dashboard(weaktie, where)
        finally:
            call("chmod", "-R", "u+w", folder / "env")
        print(f"The install from {source[-1]} works.")
