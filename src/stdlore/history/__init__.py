"""What happened to a name from version to version, and what that means for code."""
