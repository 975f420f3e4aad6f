"""The web app and the command line. All model arithmetic is in `htm`."""
