//! Argon2id, a few at a time, so that a burst of logins leaves a core for the world.

use crate::router::Refusal;
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use hyper::StatusCode;
use std::sync::Arc;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Each takes 19 MiB.
const MOST_AT_ONCE: usize = 4;
const MOST_WAITING: usize = 512;

pub(crate) struct Passwords {
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

/// The right to hash, until it is dropped.
pub(crate) struct Turn {
    _permit: OwnedSemaphorePermit,
}

impl Default for Passwords {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            running: Semaphore::new((cores / 2).clamp(1, MOST_AT_ONCE)).into(),
            waiting: Semaphore::new(MOST_WAITING),
        }
    }
}

impl Passwords {
    pub async fn turn(&self) -> Result<Turn, Refusal> {
        let busy = || {
            Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "busy",
                "Too many are logging in; try again soon",
            )
        };
        let _place = self.waiting.try_acquire().map_err(|_| busy())?;
        self.running
            .clone()
            .acquire_owned()
            .await
            .map(|_permit| Turn { _permit })
            .map_err(|_| busy())
    }
}

impl Turn {
    pub async fn hash(&self, password: &str) -> Result<String, Refusal> {
        let password = password.to_owned();
        let hash =
            move || Argon2::default().hash_password(password.as_bytes()).map(|it| it.to_string());
        tokio::task::spawn_blocking(hash)
            .await
            .map_err(Refusal::internal)?
            .map_err(Refusal::internal)
    }

    /// It takes as long for an account that has no hash, so the time does not say which names exist.
    pub async fn verify(&self, password: &str, stored: &str) -> Result<bool, Refusal> {
        let Ok(stored) = PasswordHash::new(stored) else {
            return self.hash(password).await.map(|_| false);
        };
        let password = password.to_owned();
        let verify =
            move || Argon2::default().verify_password(password.as_bytes(), &stored).is_ok();
        tokio::task::spawn_blocking(verify).await.map_err(Refusal::internal)
    }
}
