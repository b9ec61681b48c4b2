"""Questions to docsets: resolve a name, read an entry, search."""
