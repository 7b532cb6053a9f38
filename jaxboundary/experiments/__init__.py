"""The host side: reading points, scaling them, fitting, sweeping and saving."""
