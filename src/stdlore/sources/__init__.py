"""Where pages come from: git and Sphinx, archives, system packages, folders and web sites."""
