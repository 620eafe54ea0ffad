"""The classification methods. `table` lists them."""
