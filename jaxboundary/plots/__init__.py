"""Matplotlib: boundaries, loss curves, contact sheets and GIFs. No global setting is changed."""
