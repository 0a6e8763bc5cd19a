"""JavaScript functions, which run in Node."""
