"""The failures that a user can meet, each with a stable code."""

from enum import StrEnum


class ErrorCode(StrEnum):
    EMPTY_MESSAGE = "empty_message"
    LIMIT_EXCEEDED = "limit_exceeded"
    EDIT_REFUSED = "edit_refused"
    NEEDS_CONSENT = "needs_consent"
    APPROVAL_REFUSED = "approval_refused"
    INVALID_XML = "invalid_xml"
    BAD_SETTING = "bad_setting"
    MISSING_EXTRA = "missing_extra"
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"
    INTERNAL = "internal"

    FILE_UNREADABLE = "file_unreadable"
    FILE_UNWRITABLE = "file_unwritable"
    FILE_EMPTY = "file_empty"
    FILE_DAMAGED = "file_damaged"
    FILE_FOREIGN = "file_foreign"
    FILE_PROTECTED = "file_protected"
    FILE_SCANNED = "file_scanned"
    FILE_AMBIGUOUS = "file_ambiguous"
    UNKNOWN_FORMAT = "unknown_format"
    NEWER_FORMAT = "newer_format"

    WRONG_KEY = "wrong_key"
    REGION_BLOCKED = "region_blocked"
    NETWORK_BLOCKED = "network_blocked"
    ACCESS_DENIED = "access_denied"
    UNTRUSTED_CERTIFICATE = "untrusted_certificate"
    NO_QUOTA = "no_quota"
    UNKNOWN_MODEL = "unknown_model"
    RATE_LIMITED = "rate_limited"
    PROVIDER_DOWN = "provider_down"
    PROVIDER_UNREACHABLE = "provider_unreachable"
    REQUEST_REJECTED = "request_rejected"
    TIMEOUT = "timeout"
    PROSE_REPLY = "prose_reply"
    CUT_OFF_REPLY = "cut_off_reply"
    REPETITIVE_REPLY = "repetitive_reply"
    EMPTY_REPLY = "empty_reply"
    REFUSAL = "refusal"
    CONTEXT_OVERFLOW = "context_overflow"
    NOT_SUPPORTED = "not_supported"
    MODEL_MISSING = "model_missing"

    NOT_FOUND = "not_found"
    FORBIDDEN = "forbidden"
    BUSY = "busy"
    STALE_VIEW = "stale_view"
    TOO_MANY_TURNS = "too_many_turns"
    STORAGE_FULL = "storage_full"
    STORAGE_UNAVAILABLE = "storage_unavailable"
    STORAGE_DAMAGED = "storage_damaged"


class StudioError(Exception):
    """A failure to tell the user about. `locales.catalogue.explain` puts it into words.

    `sentence` is a key in the locale files, and `values` fill its gaps.
    """

    def __init__(self, code: ErrorCode, sentence: str, /, *, retryable: bool = False, **values: object) -> None:
        super().__init__(f"{code}: {sentence} {values}" if values else f"{code}: {sentence}")
        self.code = code
        self.sentence = sentence
        self.retryable = retryable
        self.values = values
