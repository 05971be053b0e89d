"""A strict stand-in for Apple's xctrace. It shares no code with the product.

It watches a real process, but every counter value is invented: see `model`.
"""
