"""Serves the app to many: who gets in, what each may use, and the way back after a break."""
