//! The hub's state, and its routes as a table of contents.

mod accounts;
mod games;
mod logins;
mod parties;
mod profiles;
mod quick_play;
mod seats;
mod worlds;

pub use games::{Member, Routes};

use crate::server::passwords::Passwords;
use crate::server::throttle::Throttle;
use crate::server::{Fleet, WebBundle, play};
use ravelin_store::Database;
use std::sync::{Arc, Mutex, MutexGuard};

/// What an operator can choose.
#[derive(Clone)]
#[non_exhaustive]
pub struct Rules {
    /// What signing up needs. Without one, the hub is open to all.
    pub secret: Option<String>,
    /// The fewest characters in a password.
    pub min_password_chars: u16,
    /// New accounts from one address.
    pub signups_per_hour: u32,
    /// How long a seat and its ticket wait for their player.
    pub seat_s: u32,
    /// How long an access token lasts.
    pub access_s: u32,
    /// How long a refresh token lasts.
    pub refresh_s: u32,
    /// What players can wear.
    pub cosmetics: Vec<ravelin_sim::content::Cosmetic>,
    /// The id of the game that quick play looks for, unless it is asked for another.
    pub game: String,
    /// Where quick play gets a server when none has room.
    pub fleet: Option<Fleet>,
    /// A game's own. They are read when it starts to serve.
    pub routes: Routes,
    /// The game for browsers, which is also read then.
    pub web: Option<WebBundle>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            secret: None,
            min_password_chars: 12,
            signups_per_hour: 300,
            seat_s: 60,
            access_s: 3600,
            refresh_s: 30 * 86_400,
            cosmetics: Vec::new(),
            game: "sandbox".to_owned(),
            fleet: None,
            routes: Routes::default(),
            web: None,
        }
    }
}

/// A hub. A clone is the same one.
#[derive(Clone)]
pub struct Hub {
    database: Database,
    rules: Arc<Mutex<Rules>>,
    throttle: Arc<Mutex<Throttle>>,
    passwords: Arc<Passwords>,
}

impl Hub {
    /// A hub over a database. It answers nobody until it [serves](Self::serve).
    pub fn new(database: Database, rules: Rules) -> Self {
        Self {
            database,
            rules: Mutex::new(rules).into(),
            throttle: Arc::default(),
            passwords: Arc::default(),
        }
    }

    /// Its rules, which can be changed while it runs.
    pub fn rules(&self) -> MutexGuard<'_, Rules> {
        self.rules.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn throttle(&self) -> MutexGuard<'_, Throttle> {
        self.throttle.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub(crate) fn router(self) -> axum::Router {
        let table = self.rules().routes.table();
        let pages = play::routes(self.rules().web.clone(), self.database.is_shared());
        let api = table
            .add(accounts::describe)
            .add(accounts::sign_up)
            .add(accounts::log_in)
            .add(accounts::refresh)
            .add(accounts::log_out)
            .add(accounts::change_password)
            .add(accounts::delete)
            .add(seats::list)
            .add(seats::reserve)
            .add(quick_play::quick)
            .add(profiles::show)
            .add(profiles::wear)
            .add(profiles::leaders)
            .add(parties::show)
            .add(parties::invite)
            .add(parties::accept)
            .add(parties::leave)
            .finish(self);
        api.merge(pages)
    }
}
