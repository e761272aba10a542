"""What the server keeps in its database. Every module here may define tables."""
