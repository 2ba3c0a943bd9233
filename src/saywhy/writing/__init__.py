"""From a Plan to text."""
