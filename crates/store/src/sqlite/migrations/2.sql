-- JSON that names the other end of a move. It is null while an engine may act on the store.
ALTER TABLE store ADD standing TEXT;
