"""Points: expanding experiments into them, their three steps, and their store."""
