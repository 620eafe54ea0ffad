"""What the Map screen and its exports show, and the script that draws it."""
