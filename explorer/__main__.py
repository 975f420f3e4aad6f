"""`python -m explorer` is the same as `htm-explorer`."""

from explorer.cli import main

if __name__ == "__main__":
    main()
