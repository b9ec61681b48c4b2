"""The user's project: its Python version and its installed packages."""
