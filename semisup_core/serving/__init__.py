"""What a team server adds to the app: the gate, and the routes of the keyboard desk."""
