"""The lesson card, the student's answers and their report."""
