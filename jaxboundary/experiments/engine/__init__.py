"""Groups runs into compiled programs, and spreads them over cores and devices."""
