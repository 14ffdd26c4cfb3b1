"""Where prices come from: Yahoo's chart service, Yahoo's history page, B3's files, and files on disk."""
