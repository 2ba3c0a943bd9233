"""From Evidence to Messages: what to say, and in what order. Nothing here knows English."""
