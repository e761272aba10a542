"""A module for each page, with the requests that the page makes."""
