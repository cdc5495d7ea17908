"""The aim assist: it tracks a vehicle by its plates, and plans the barrel's path."""
