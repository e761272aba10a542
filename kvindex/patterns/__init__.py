"""The pattern language, extraction, house rules and qualifiers."""
