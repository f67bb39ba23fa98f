"""A tagger of texts in one small file. Start at `tagger.py`; docs/formats.md has the file."""
