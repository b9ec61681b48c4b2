"""The one HTTP client, `stdlore.net.client.Client`. `errors` and `counters` can be imported without httpx2."""
