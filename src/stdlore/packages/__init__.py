"""Third-party packages: what they declare about themselves, and the docs of those that are installed."""
