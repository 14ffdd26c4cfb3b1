"""Where prices come from: Yahoo's chart service and history page, B3's files, and the ECB's rates."""
