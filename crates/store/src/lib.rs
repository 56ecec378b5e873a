//! Accounts, seats and saves, in SQLite or PostgreSQL. Each query is written once, for both.
//!
//! It knows no game rule: a save is rows of bytes. PostgreSQL allows races that SQLite's one writer
//! hides, so whatever must not race is a conditional update or a unique constraint.
//!
//! This crate is a part of `ravelin`. Only what that crate shows is kept from version to version.

mod accounts;
mod audit;
mod backup;
mod database;
mod leases;
mod parties;
mod profiles;
mod saves;
mod seats;
mod secrets;
mod tokens;

pub use accounts::{Account, AccountId, Standing};
pub use backup::Files;
pub use database::{Database, Error, Schema, create_private};
pub use leases::{Claim, Lease};
pub use parties::Party;
pub use profiles::{Profile, Setting};
pub use saves::{Commit, Eviction, Receipt, World};
pub use seats::{Listing, Seat};
