members:
  - bo
