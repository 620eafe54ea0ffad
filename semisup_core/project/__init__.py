"""The face that pages and commands call. It joins the store, the space and the methods."""
