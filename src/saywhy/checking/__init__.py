"""From a text to its claims, and from the claims to a verdict.

The checker sees only the final string, the evidence and the glossary. It reads in steps:

    tokens      words become tokens: features, outcomes, numbers and cues    lexicon, vocabulary
    mentions    a feature, with what is said of its value                    mentions, values
    statements  the outcome, the score, the base and the threshold           outcomes, statements
    reasons     which way factors count, and how strongly                    effects, clauses,
                                                                             reasons, ranks

A sentence with "would" goes to `what_ifs`. For a sequence, `segments` takes the place of
mentions, and `reliance` that of reasons.

For `saywhy.check`, `free` reads the sentences whose words these steps do not know.

Each step uses up the tokens that it understands. Whatever is left over is an `unverified` claim,
so a text is `supported` only if all of it was read.
"""

from saywhy.checking.claims import Claim, Verdict
from saywhy.checking.reader import Checker, Checkers

__all__ = ["Checker", "Checkers", "Claim", "Verdict"]
