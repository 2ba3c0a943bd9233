from saywhy.data.evidence import Evidence
from saywhy.data.messages import Message, Unread
from saywhy.language.wording import Wording


class Reader:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording

    def read(self, text: str, evidence: Evidence) -> list[Message]:
        return [Unread(words=text, span=(0, len(text)))] if text.strip() else []
