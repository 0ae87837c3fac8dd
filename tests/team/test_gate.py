import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from benchmarks.postgres_server import free_port
from bpmn_studio.storage.access import User
from bpmn_studio.ui.gate import Gate
from bpmn_studio.ui.identity import user_from_claims
from tests.team.servers import environment, launcher, plain_streamlit, running

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}
SIGN_IN = Gate("https://studio.example.com", ("default",))


def status(port, path, **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def handshake(port, **headers):
    return status(port, "/_stcore/stream", **HANDSHAKE, **headers)


def refusal(command, folder):
    result = subprocess.run(command, cwd=folder, env=environment(folder), capture_output=True, timeout=120)
    assert result.returncode == 2
    assert b"Traceback" not in result.stderr
    return result.stderr.decode()


@pytest.mark.parametrize(
    ("gate", "host", "origin", "admitted"),
    [
        (Gate(), "localhost:8501", "http://localhost:8501", True),
        (Gate(), "[::1]:8501", None, True),
        (Gate(), "localhost:8501", "http://localhost:3000", False),
        (Gate(), "localhost:8501", "null", False),
        (Gate(), "localhost.example.com", "http://localhost.example.com", False),
        (Gate(), "[", None, False),
        (Gate(), None, None, False),
        (Gate(open_to_all=True), "office-pc:8501", "http://office-pc:8501", True),
        (Gate(open_to_all=True), "office-pc:8501", "https://other.example", False),
        (SIGN_IN, "Studio.example.com", "https://studio.example.com", True),
        (SIGN_IN, "127.0.0.1:8501", None, True),
        (SIGN_IN, "other.example", "https://other.example", False),
    ],
)
def test_who_is_admitted(gate, host, origin, admitted):
    assert gate.admits(host, origin) is admitted


def test_an_unverified_address_is_nobodys_identity():
    claims = {"iss": "https://id.example", "sub": "ana@example.com", "email": "Ana@Example.com", "name": "Ana"}
    assert user_from_claims(claims) == User("ana@example.com", "Ana")
    for doubt in ({"email_verified": False}, {"email_verified": "false"}, {"email": "local"}):
        assert user_from_claims(claims | doubt).id == "https://id.example ana%40example.com"


@pytest.mark.parametrize(
    ("address", "origin", "words"),
    [
        ("127.0.0.1", "http://localhost:8501", "local"),
        ("127.0.0.1", "http://localhost:3000", "other sites"),
        ("0.0.0.0", "http://localhost:8501", "--allow-without-sign-in"),
        (None, "http://localhost:8501", "--allow-without-sign-in"),
    ],
)
def test_a_page_checks_for_itself_however_the_server_was_started(monkeypatch, address, origin, words):
    monkeypatch.setattr(type(st.context), "headers", {"Host": "localhost:8501", "Origin": origin})
    monkeypatch.setattr(st, "get_option", {"server.address": address}.get)
    page = AppTest.from_string(
        "import streamlit as st\nfrom bpmn_studio.ui.identity import require_user\nst.text(require_user().id)"
    ).run(timeout=60)
    (shown,) = [*page.text, *page.error]
    assert words in shown.value


def test_the_app_refuses_foreign_hosts_and_origins(tmp_path):
    port = free_port()
    with running(launcher(port), port, tmp_path) as log:
        assert status(port, "/") == 200
        assert handshake(port, Origin=f"http://127.0.0.1:{port}") == 101
        assert status(port, "/", Host="other.example") == 403
        assert handshake(port, Host="other.example", Origin="http://other.example") == 403
        assert handshake(port, Origin="http://other.example") == 403
        assert f"http://127.0.0.1:{port}" in log.read_text("utf-8")


def test_plain_streamlit_run_refuses_them_too(tmp_path):
    port = free_port()
    with running(plain_streamlit(port), port, tmp_path):
        assert handshake(port, Origin=f"http://127.0.0.1:{port}") == 101
        assert handshake(port, Host="other.example", Origin="http://other.example") == 403
        assert handshake(port, Origin="http://other.example") == 403


def test_the_flag_opens_the_app_to_other_names(tmp_path):
    port = free_port()
    with running(launcher(port, "127.0.0.1", "open"), port, tmp_path):
        assert handshake(port, Host="office-pc", Origin="http://office-pc") == 101
        assert handshake(port, Host="office-pc", Origin="http://other.example") == 403


def test_listening_beyond_loopback_needs_sign_in_or_the_flag(tmp_path):
    assert "--allow-without-sign-in" in refusal(launcher(free_port(), "0.0.0.0"), tmp_path)


@pytest.mark.parametrize("secrets", ["[auth\nclient_id =", "[auth]\nclient_id = 'only this'"])
def test_broken_sign_in_does_not_fall_back_to_none(tmp_path, secrets):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(secrets, "utf-8")
    assert "secrets.toml" in refusal(launcher(free_port()), tmp_path)


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in refusal(launcher(port), tmp_path)
