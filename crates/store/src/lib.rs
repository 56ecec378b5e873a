//! Ravelin's accounts and saves in SQLite or PostgreSQL.
