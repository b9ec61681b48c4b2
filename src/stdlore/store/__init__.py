"""Docsets and caches as SQLite files. All SQL lives here."""
