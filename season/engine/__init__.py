"""The writer, transactions, retries and the store. It knows no feature: each hands it projections and steps."""
