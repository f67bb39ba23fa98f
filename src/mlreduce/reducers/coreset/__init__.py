"""Real rows with their true labels, and the features that pay for their bytes.

Start at `selector.py`. `adapted.py` holds the rivals from outside the multi-label field.
"""
