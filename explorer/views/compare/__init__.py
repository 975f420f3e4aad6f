"""The drawings of the Paper vs code tab."""
