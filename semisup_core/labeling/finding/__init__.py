"""Finding the documents of one class: the likeliest first, until nearly all are found."""
