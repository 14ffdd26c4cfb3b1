"""Reading, cleaning and storing prices, and the calendars that they trade on."""
