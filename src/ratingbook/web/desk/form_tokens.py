"""The token in every form. Another site can make a browser send our cookie, but cannot read it to make one."""

import hashlib
import hmac
import secrets


def new_token(session: str) -> str:
    """Each page gets its own token, which tells a form sent twice from the same values typed again."""
    nonce = secrets.token_urlsafe(12)
    return f"{nonce}.{_signature(session, nonce)}"


def is_token_of(session: str, token: str) -> bool:
    nonce, _, signature = token.partition(".")
    return bool(session) and hmac.compare_digest(signature.encode(), _signature(session, nonce).encode())


def _signature(session: str, nonce: str) -> str:
    return hmac.new(session.encode(), nonce.encode(), hashlib.sha256).hexdigest()
