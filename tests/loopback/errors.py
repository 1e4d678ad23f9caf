"""What Discord says when it refuses a request, and which refusals are the bot's own fault."""

from typing import NamedTuple

ERRORS = {
    10003: (404, "Unknown Channel"),
    10004: (404, "Unknown Guild"),
    10007: (404, "Unknown Member"),
    10008: (404, "Unknown Message"),
    10011: (404, "Unknown Role"),
    10014: (404, "Unknown Emoji"),
    10015: (404, "Unknown Webhook"),
    10062: (404, "Unknown interaction"),
    30008: (400, "Maximum number of emojis reached"),
    30046: (429, "Maximum number of edits to messages older than 1 hour reached."),
    40005: (413, "Request entity too large"),
    40060: (400, "Interaction has already been acknowledged."),
    40094: (400, "This interaction has hit the maximum number of follow up messages"),
    50001: (403, "Missing Access"),
    50005: (403, "Cannot edit a message authored by another user"),
    50006: (400, "Cannot send an empty message"),
    50007: (403, "Cannot send messages to this user"),
    50013: (403, "Missing Permissions"),
    50027: (401, "Invalid Webhook Token"),
    50035: (400, "Invalid Form Body"),
    50083: (400, "Thread is archived"),
    50109: (400, "The request body contains invalid JSON."),
    50240: (400, "You cannot remove this app's Entry Point command in a bulk update operation."),
    160005: (403, "Thread is locked"),
}


class Violation(NamedTuple):
    """Something that a correct bot never does. The kinds are listed in `tests.loopback.fake`."""

    kind: str
    detail: str


class ApiError(Exception):
    """An error response. With `violation`, it is also held against the bot."""

    def __init__(self, code=0, detail="", *, status=None, violation=None, headers=None):
        known_status, message = ERRORS.get(code, (400, f"{status}: Refused"))
        super().__init__(detail or message)
        self.status = status or known_status
        self.violation = violation
        self.headers = headers or {}
        self.body = {"message": message, "code": code}
        if code == 50035:
            self.body["errors"] = {"body": {"_errors": [{"code": "INVALID", "message": detail}]}}


def invalid(detail, code=50035):
    return ApiError(code, detail, violation="invalid body")


def too_many_requests(retry_after, *, code=0, scope="user", headers=None):
    headers = {**(headers or {}), "Retry-After": str(int(retry_after) + 1)}
    headers["X-RateLimit-Scope"] = scope
    if scope == "global":
        headers["X-RateLimit-Global"] = "true"
    error = ApiError(code, status=429, headers=headers)
    error.body |= {"retry_after": round(retry_after + 0.001, 3), "global": scope == "global"}
    if not code:
        error.body["message"] = "You are being rate limited."
    return error
