"""The Paper vs code tab."""
