"""An explainer over HTTP. It needs the `serve` extra."""
