"""One file that carries docsets to another machine."""
