"""Each command imports its work only when it runs, so that `--help` is quick."""
