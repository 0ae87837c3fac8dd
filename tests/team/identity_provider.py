"""An OpenID Connect provider on loopback that signs in whoever types an address."""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

FORM = '<form method="post"><label>E-mail <input name="email"></label><button>Continue</button></form>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        if self.path.startswith("/authorize"):
            self.reply(FORM, "text/html")
        elif self.path == "/keys":
            self.reply(json.dumps({"keys": [self.server.key.as_dict(private=False)]}))
        else:
            addresses = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            self.reply(json.dumps({"issuer": issuer} | {name: f"{issuer}/{path}" for name, path in addresses.items()}))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            token = jwt.encode({"alg": "RS256", "kid": "test"}, self.server.codes.pop(form["code"]), self.server.key)
            self.reply(json.dumps({"id_token": token, "access_token": "unused", "token_type": "Bearer"}))
            return
        asked, code, now = dict(parse_qsl(urlsplit(self.path).query)), secrets.token_hex(), int(time.time())
        self.server.codes[code] = {
            "iss": self.server.issuer,
            "aud": asked["client_id"],
            "nonce": asked["nonce"],
            "iat": now,
            "exp": now + 3600,
            "sub": secrets.token_hex(),
            "email": form["email"],
            "email_verified": True,
            "name": form["email"].partition("@")[0].title(),
        }
        self.send_response(303)
        self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")
        self.end_headers()

    def reply(self, text, content_type="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def identity_provider():
    """Yields its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
        server.key = RSAKey.generate_key(2048, {"kid": "test"})
        server.codes = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.issuer
        finally:
            server.shutdown()
