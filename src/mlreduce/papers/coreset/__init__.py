"""To make a dataset smaller: cut rows, features or both?"""
