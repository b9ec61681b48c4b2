- id: stdlore-check
  name: stdlore check
  description: Find code that will not run on every Python version that the project supports.
  entry: stdlore check
  language: python
  types: [python]
  require_serial: true
