"""The article: settings, lessons, baking, rendering and publishing."""
