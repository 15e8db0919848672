"""Scores and analyses of predicted states, whichever tracker they came from."""
