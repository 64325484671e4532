import http.client
import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser
from sites import PASSWORD, make_book, serving


class Proxy(BaseHTTPRequestHandler):
    """Ends TLS and passes each request on, under the site's own host name, as nginx does by default."""

    def pass_on(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name: value for name, value in self.headers.items() if name.lower() != "host"}
        site = http.client.HTTPConnection("127.0.0.1", self.server.site_port)
        site.request(self.command, self.path, body, headers | {"X-Forwarded-For": self.client_address[0]})
        answer = site.getresponse()
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            if name.lower() != "transfer-encoding":  # the body is passed on whole
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.read())
        site.close()

    do_GET = do_POST = pass_on


@pytest.mark.skipif(not shutil.which("openssl"), reason="the certificate is made with openssl")
def test_signing_in_behind_a_tls_proxy(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
    proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
    public, trust = f"https://127.0.0.1:{proxy.server_port}", ssl.create_default_context(cafile=certificate)
    browser = httpx.Client(base_url=public, verify=trust, trust_env=False, follow_redirects=True)

    def send(path, form_page, origin=public, **fields):
        token = LexborHTMLParser(browser.get(form_page).text).css_first("[name=token]").attributes["value"]
        return browser.post(path, data={"token": token, **fields}, headers={"origin": origin})

    with proxy, browser, serving(make_book(tmp_path, "elo", "Ann,1500,40").path, public) as site:
        proxy.site_port = site.address.port
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        try:
            send(site.setup_link, site.setup_link, name="Olive", password=PASSWORD, again=PASSWORD)
            send("/signout", "/desk")
            assert browser.get("/desk").url.path == "/signin"
            assert (
                send("/signin", "/signin", "https://other.example", name="Olive", password=PASSWORD).status_code == 403
            )
            desk = send("/signin", "/signin", name="Olive", password=PASSWORD)
            assert str(desk.url) == f"{public}/desk" and "Sign out Olive" in desk.text
            cookie = desk.history[0].headers.get_list("set-cookie")[0]
            assert cookie.startswith("__Host-") and "Secure" in cookie and "strict-transport-security" in desk.headers
            assert f"{public}/join/" in send("/desk/accounts", "/desk", do="add", name="Rita", role="reporter").text
        finally:
            proxy.shutdown()
