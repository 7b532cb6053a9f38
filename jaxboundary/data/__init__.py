"""The user's points: reading, checking, scaling and splitting."""
