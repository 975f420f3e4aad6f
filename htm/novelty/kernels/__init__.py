"""The online detectors' arithmetic. Equation numbers are those of Marsland (2002).

Every detector's kernel begins `(rows, learn, table, work, ...)`, and its state follows. It scores
each row and then, if `learn`, learns it. It returns the last score. Unless `table` is empty, it
writes a line there for each row: the score, and what else the picture needs. `work` is scratch.
"""
