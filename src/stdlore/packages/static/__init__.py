"""What Python source code defines, read one file at a time as names need it. No code is imported or run."""
