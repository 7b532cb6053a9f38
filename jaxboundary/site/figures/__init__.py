"""A module for each kind of figure that needs Python, under the kind's name.

It may define `data`, `facts` and `still`, each a function of a `Placed`. See `baking/bakery.py`.
"""
