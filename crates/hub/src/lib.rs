//! Ravelin's HTTPS hub for accounts, servers and seats, and its client.
