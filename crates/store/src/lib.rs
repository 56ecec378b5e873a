//! Accounts, seats and saves, in SQLite or PostgreSQL. Each query is written once, for both.
//!
//! It knows no game rule: a save is rows of bytes. PostgreSQL allows races that SQLite's one writer
//! hides, so whatever must not race is a conditional update or a unique constraint.
//!
//! This crate is a part of `ravelin`. Only what that crate shows is kept from version to version.

mod accounts;
mod audit;
mod backup;
mod commit;
mod database;
mod games;
mod leases;
mod lineage;
mod names;
mod parties;
mod postgres;
mod profiles;
mod saves;
mod schema;
mod seats;
mod secrets;
mod sql;
mod sqlite;
mod survey;
mod tokens;

pub use accounts::{Account, AccountId, Standing};
pub use backup::{Check, Files};
pub use commit::{Commit, Eviction, HIGHEST_STATISTIC, Receipt};
pub use database::{Database, Error};
pub use leases::{Claim, Lease};
pub use names::is_plain_name;
pub use parties::Party;
pub use postgres::postgres_address;
pub use profiles::{Profile, Setting};
pub use saves::World;
pub use schema::Version;
pub use seats::{Candidate, Listing, Seat};
pub use sqlite::{SQLITE_SUFFIXES, remove_sqlite};
pub use survey::Record;
