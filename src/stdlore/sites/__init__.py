"""Added sources: running their crawls, in the foreground or the background, and live pages."""
