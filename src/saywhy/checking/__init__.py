"""From a text to Messages, by the parser or the English reader, and by the judge to a Verdict."""
