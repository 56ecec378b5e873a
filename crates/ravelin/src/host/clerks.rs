//! The threads that run a server's jobs on its store: one for commits, and one for all else, so
//! that a large commit keeps nobody waiting for their chunks.

use crate::SqlStore;
use ravelin_server::saves::{Answer, Job};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

pub(super) struct Clerks {
    /// For loads and claims, and for commits. There are none without a store.
    desks: Vec<Sender<Job>>,
    answers: Receiver<Answer>,
}

impl Clerks {
    pub fn start(store: Option<SqlStore>) -> io::Result<Self> {
        let (reply, answers) = mpsc::channel();
        let start = |(name, mut store): (&str, SqlStore)| {
            let ((desk, jobs), reply) = (mpsc::channel::<Job>(), reply.clone());
            let work = move || jobs.into_iter().for_each(|job| _ = reply.send(job.run(&mut store)));
            thread::Builder::new().name(name.into()).spawn(work).map(|_| desk)
        };
        let stores =
            ["loads", "commits"].into_iter().filter_map(|name| Some((name, store.clone()?)));
        Ok(Self { desks: stores.map(start).collect::<io::Result<_>>()?, answers })
    }

    pub fn give(&self, job: Job) {
        // A clerk that has died shows as a store that does not answer.
        let _ = self.desks.get(usize::from(job.is_commit())).map(|desk| desk.send(job));
    }

    pub fn answers(&self) -> impl Iterator<Item = Answer> + '_ {
        self.answers.try_iter()
    }
}
