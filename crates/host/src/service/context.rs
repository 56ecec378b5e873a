//! The thread for what may block: commands on the database, the audit log and backups.

use super::backup::Schedule;
use super::certificate::Certificate;
use super::folder::{Folder, INVITE_SECRET, new_secret};
use super::options::Options;
use crate::Error;
use ravelin_hub::{Hub, HubClient, Invite, Rules};
use ravelin_server::console::Role;
use ravelin_sim::Name;
use ravelin_store::{Database, Setting};
use std::net::SocketAddr;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use tokio::runtime::Handle;

const ROUND: Duration = Duration::from_secs(1);
const MOST_TASKS: usize = 1024;
/// Tasks that still wait this long after a stop are dropped.
const LAST_TASKS_TIME: Duration = Duration::from_secs(2);
/// After a line of the audit log has failed, the next ones go only to the log for this long.
const AUDIT_PAUSE: Duration = Duration::from_secs(30);

/// What a task on that thread can reach.
pub(super) struct AdminContext {
    pub database: Database,
    pub hub: Hub,
    pub folder: Folder,
    pub runtime: Handle,
    /// Without one this is a hub alone, whose secret is in the database.
    pub world: Option<String>,
    pub options: Options,
    certificate: Arc<Certificate>,
    audit_from: Mutex<Instant>,
    stop_by: OnceLock<Instant>,
}

impl AdminContext {
    pub fn new(
        database: Database,
        rules: Rules,
        folder: Folder,
        options: Options,
        certificate: Arc<Certificate>,
        runtime: &Handle,
        world: Option<&str>,
    ) -> Self {
        let hub = Hub::new(database.clone(), rules);
        let world = world.map(str::to_owned);
        Self {
            database,
            hub,
            folder,
            runtime: runtime.clone(),
            world,
            options,
            certificate,
            audit_from: Instant::now().into(),
            stop_by: OnceLock::new(),
        }
    }

    pub fn invite(&self) -> Invite {
        let mut invite = self.certificate.invite();
        invite.secret = self.hub.rules().secret.clone().unwrap_or_default();
        invite
    }

    pub fn audit(&self, caller: &str, line: &str, verdict: &str) {
        let mut from = self.audit_from.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = [self.world.as_deref().unwrap_or("[hub]"), caller, line, verdict];
        if Instant::now() >= *from
            && let Err(cause) = self.runtime.block_on(self.database.audit(entry))
        {
            tracing::error!("cannot write the audit log: {cause}");
            *from = Instant::now() + AUDIT_PAUSE;
        }
    }

    pub fn renew_invite(&self) -> Result<(), Error> {
        let secret = new_secret();
        match self.world {
            Some(_) => self.folder.write(INVITE_SECRET, secret.as_bytes())?,
            None => self.runtime.block_on(self.database.set_secret(INVITE_SECRET, &secret))?,
        }
        self.hub.rules().secret = Some(secret);
        Ok(())
    }

    /// Logs in with no password, as the host, who becomes an admin, or as a bot. Each gets only an
    /// account that is new, or that was made for the same use.
    pub fn log_in_locally(
        &self,
        name: &Name,
        is_host: bool,
        local: SocketAddr,
    ) -> Result<HubClient, Error> {
        let mut invite = self.invite();
        invite.host = local.ip().to_string();
        invite.port = local.port();
        self.runtime.block_on(async {
            let is_new = self.database.add_account(name.as_str(), &name.key(), "").await?.is_some();
            let account = self.database.account(&name.key()).await?;
            let taken = || Error::cannot(format!("log in as {name}"), "a player has that name");
            let account = account.ok_or_else(taken)?;
            let is_hosts = self.database.profile(account.id).await?.is_host;
            let is_bots = !is_hosts && account.password_hash.is_empty();
            if !is_new && !(if is_host { is_hosts } else { is_bots }) {
                return Err(taken());
            }
            if is_host {
                self.database.set(account.id, Setting::Host).await?;
                self.database.set(account.id, Setting::Role(Role::Admin.number())).await?;
            }
            let login =
                self.hub.vouch_for(account).await.map_err(|problem| Error::Hub(problem.into()))?;
            Ok(HubClient { invite, login: Some(login) })
        })
    }

    fn work(&self, tasks: &mpsc::Receiver<Option<Task>>) {
        let mut backups = Schedule::new(self);
        let mut next_round = Instant::now();
        while self.stop_by.get().is_none_or(|&deadline| Instant::now() < deadline) {
            match tasks.recv_timeout(ROUND) {
                Ok(Some(task)) => task(self),
                Err(RecvTimeoutError::Timeout) => {}
                Ok(None) | Err(RecvTimeoutError::Disconnected) => return,
            }
            backups.back_up_if_due(self);
            if self.world.is_none() && !self.options.open_signup && Instant::now() >= next_round {
                // Another hub may have revoked the invite.
                let secret =
                    self.runtime.block_on(self.database.secret(INVITE_SECRET, &new_secret()));
                if let Ok(secret) = secret {
                    self.hub.rules().secret = Some(secret);
                }
                next_round = Instant::now() + ROUND;
            }
        }
    }
}

pub(super) type Task = Box<dyn FnOnce(&AdminContext) + Send>;

/// Takes tasks from any thread, and never waits. `None` in the channel ends the worker.
#[derive(Clone)]
pub(super) struct TaskQueue(SyncSender<Option<Task>>);

impl TaskQueue {
    /// The task is dropped if too many are waiting.
    pub fn push(&self, task: impl FnOnce(&AdminContext) + Send + 'static) {
        if self.0.try_send(Some(Box::new(task))).is_err() {
            tracing::error!("a task was dropped, because too many wait for the database");
        }
    }
}

/// The thread that runs tasks one at a time, and makes the scheduled backups between them.
pub(super) struct AdminWorker {
    pub context: Arc<AdminContext>,
    pub queue: TaskQueue,
    thread: Option<JoinHandle<()>>,
}

impl AdminWorker {
    pub fn start(context: AdminContext) -> Result<Self, Error> {
        let context = Arc::new(context);
        let (queue, tasks) = mpsc::sync_channel(MOST_TASKS);
        let own = context.clone();
        let thread = thread::Builder::new().name("admin".into()).spawn(move || own.work(&tasks));
        Ok(Self {
            context,
            queue: TaskQueue(queue),
            thread: Some(thread.map_err(Error::doing("start a thread"))?),
        })
    }

    /// Ends the thread, after the tasks that are waiting.
    pub fn stop(&mut self) {
        self.context.stop_by.get_or_init(|| Instant::now() + LAST_TASKS_TIME);
        if let Some(thread) = self.thread.take() {
            // If the queue is full, the deadline ends it.
            let _ = self.queue.0.try_send(None);
            let _ = thread.join();
        }
    }
}

impl Drop for AdminWorker {
    fn drop(&mut self) {
        self.stop();
    }
}
