"""Damaged files for each of jarpress's readers. See docs/limits.md."""
