"""What `tickercast serve` runs: the site, the admin and its jobs."""
