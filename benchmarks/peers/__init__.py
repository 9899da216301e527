"""What a competent user would write with the usual libraries. Each function imports only what it needs."""
