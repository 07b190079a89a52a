import pytest
from databases import free_port
from servers import post, serving

from askwell.server.app import create_app
from askwell.server.limits import MAX_BODY


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "other.example"},
        {"Host": "localhost.other.example:80", "Origin": "http://localhost.other.example:80"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
    ids=str,
)
def test_other_sites_and_machines_are_refused(shared, headers):
    path = f"/conversations/{post(shared, '/conversations')['id']}"
    for response in shared.post("/conversations", headers=headers), shared.get(path, headers=headers):
        assert response.status_code == 403 and response.json()["error"]


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1:8000", "[::1]:8000", "[::1]"])
def test_its_own_page_is_welcome_under_every_local_name(shared, host):
    assert (
        shared.post("/conversations", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200
    )


def test_its_own_page_is_welcome_behind_a_proxy_that_drops_the_port(shared):
    headers = {"Host": "localhost", "Origin": "https://localhost:8443"}
    for site, status in (("same-origin", 200), ("same-site", 403)):
        assert shared.post("/conversations", headers=headers | {"Sec-Fetch-Site": site}).status_code == status


def test_a_link_may_lead_to_the_page_but_no_site_may_frame_it(shared):
    response = shared.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


def test_a_token_guards_everything_but_the_page_and_health(agent, tmp_path):
    with serving(create_app(agent, tmp_path / "calls.db", token="s3cret")) as client:
        for path in ("/", "/page/main.js", "/health", "/docs", "/openapi.json"):
            assert client.get(path).status_code == 200
        for wrong in (b"", b"Bearer", b"Bearer s3cre", b"Basic s3cret", b"Bearer s\xe9cret"):
            for method, path in ("POST", "/conversations"), ("GET", "/metrics"), ("GET", "/agent"):
                assert client.request(method, path, headers={"Authorization": wrong}).status_code == 401
        right = {"Authorization": "Bearer s3cret", "Host": "calls.example"}
        assert client.post("/conversations", headers=right).status_code == 200
        foreign = right | {"Origin": "https://other.example"}
        assert client.post("/conversations", headers=foreign).status_code == 403


def test_a_body_past_the_limit_is_refused_whether_or_not_it_gives_its_length(shared):
    for content in (b" " * (MAX_BODY + 1), iter([b" " * MAX_BODY, b" "])):
        response = shared.post("/conversations", content=content)
        assert response.status_code == 413 and "2 MB" in response.json()["error"]
    assert shared.post("/conversations", content=b" " * MAX_BODY).status_code == 200


def test_requests_past_the_rate_are_told_to_wait(agent, tmp_path):
    with serving(create_app(agent, tmp_path / "calls.db", rate=2)) as client:
        responses = [client.get("/health") for _ in range(20)]
    assert [response.status_code for response in responses[:4]] == [200] * 4
    refused = next(response for response in responses if response.status_code == 429)
    assert refused.headers["retry-after"] and "2 requests a second" in refused.json()["error"]


def test_the_command_wants_a_token_for_any_address_but_loopback(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("ASKWELL_TOKEN", raising=False)
    finished = cli(
        "serve", "restaurant", "--host", "0.0.0.0", "--port", free_port(), cwd=tmp_path, timeout=60
    )
    assert finished.returncode == 1 and "needs a token" in finished.stderr


def test_the_command_names_a_port_that_is_taken(cli, shared, tmp_path):
    finished = cli("serve", "restaurant", "--port", shared.base_url.port, cwd=tmp_path, timeout=60)
    assert finished.returncode == 1 and "already in use" in finished.stderr
