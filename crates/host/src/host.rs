//! Gives a server what it lacks: a socket, a clock and a thread.

mod socket;
mod store_threads;

use crate::troop::saved_bot_name;
use crate::{Connection, Error, SqlStore, Troop};
use ravelin_client::Client;
use ravelin_io::loopback_if_any;
use ravelin_server::console::Caller;
use ravelin_server::{QuicServer, Server, Settings};
use ravelin_sim::maps::MapWrite;
use ravelin_sim::{Game, TICK};
use socket::Socket;
use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use store_threads::StoreThreads;

/// A server that falls further behind than this gives up the lost time, so that it cannot spiral.
const MOST_BEHIND: Duration = Duration::from_millis(250);
/// The socket is read this often between ticks, which bounds the error in a packet's arrival time.
const READ_EVERY: Duration = Duration::from_millis(2);
const SOCKET_BUFFER_BYTES: usize = 4 << 20;
/// A server that is told to stop tries to save for this long.
const LAST_SAVE_TIME: Duration = Duration::from_secs(60);

type Call = Box<dyn FnOnce(&mut Server) + Send>;

/// A running server. Dropping it tells the players and stops it.
///
/// ```
/// use ravelin::{Connection, Host, Settings, client::Client, sandbox};
///
/// let host = Host::start(sandbox(), Settings::flat(1), "127.0.0.1:0".parse()?)?;
/// let client = Client::new(sandbox(), "ann".parse()?);
/// let mut ann = Connection::open(client, host.local_address(), Default::default())?;
/// ann.wait_until(|client| client.session().is_some())?;
/// assert_eq!(host.with(|server| server.realm().players().count())?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "ListenServer")]
pub struct Host {
    address: SocketAddr,
    running: Option<Running>,
}

struct Running {
    /// The only strong reference. Dropping it is what tells the server to stop.
    calls: Arc<Sender<Call>>,
    thread: JoinHandle<Result<(), Error>>,
    /// Those that its game asks for.
    bots: Troop,
}

/// Reaches a server from any thread, without keeping it running.
#[derive(Clone, Default)]
pub(crate) struct Remote(Weak<Sender<Call>>);

impl Remote {
    /// A job for a server that has stopped is dropped.
    pub fn send(&self, job: impl FnOnce(&mut Server) + Send + 'static) {
        if let Some(calls) = self.0.upgrade() {
            let _ = calls.send(Box::new(job));
        }
    }

    pub fn with<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Server) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, result) = mpsc::channel();
        self.send(move |server| _ = reply.send(job(server)));
        result.recv().map_err(|_| Error::Stopped)
    }
}

impl Host {
    /// Starts serving a world that is not saved, and that anyone may join under any name. Port 0
    /// picks a free one. [`Service`](crate::Service) has accounts and saves.
    pub fn start(game: Game, settings: Settings, listen: SocketAddr) -> Result<Self, Error> {
        let socket = Self::bind(listen)?;
        Self::run(QuicServer::new(Server::new(game, settings), None)?, socket, None, None)
    }

    pub(crate) fn bind(listen: SocketAddr) -> Result<UdpSocket, Error> {
        let open = || {
            let socket = crate::listen::udp(listen)?;
            // The system may grant less, which only matters to a very full server.
            let options = socket2::SockRef::from(&socket);
            let _ = options.set_recv_buffer_size(SOCKET_BUFFER_BYTES);
            let _ = options.set_send_buffer_size(SOCKET_BUFFER_BYTES);
            socket.set_nonblocking(true).map(|()| socket)
        };
        open().map_err(Error::doing(format!("listen on UDP {listen}")))
    }

    pub(crate) fn run(
        mut quic: QuicServer,
        socket: UdpSocket,
        store: Option<SqlStore>,
        map_writes: Option<Sender<MapWrite>>,
    ) -> Result<Self, Error> {
        let epoch = Instant::now();
        quic.server.lend_timer(move || epoch.elapsed());
        let start = || {
            let address = socket.local_addr()?;
            let store = store.map(StoreThreads::start).transpose()?;
            let socket = Socket::new(socket)?;
            let (calls, inbox) = mpsc::channel();
            let thread = thread::Builder::new()
                .name("server".into())
                .spawn(move || serve(quic, socket, &inbox, store.as_ref(), map_writes))?;
            let calls = Arc::new(calls);
            let bots = Troop::of_game(Remote(Arc::downgrade(&calls)), loopback_if_any(address));
            Ok(Self { address, running: Some(Running { calls, thread, bots }) })
        };
        start().map_err(Error::doing("start the server's threads"))
    }

    /// Saves, tells the players, and stops. An error says why the last save was not made.
    pub fn stop(&mut self) -> Result<(), Error> {
        let Some(Running { calls, thread, bots }) = self.running.take() else { return Ok(()) };
        drop(bots);
        drop(calls);
        thread.join().unwrap_or(Err(Error::Stopped))
    }

    pub(crate) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The address at which this machine reaches it.
    pub fn local_address(&self) -> SocketAddr {
        loopback_if_any(self.address)
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// No bots yet, who will join as guests. A [`Service`](crate::Service) has its own.
    pub fn troop(&self, game: Game) -> Troop {
        let address = self.local_address();
        Troop::start(move |number| {
            let name = saved_bot_name(number);
            Connection::open(Client::new(game.clone(), name), address, Default::default())
        })
    }

    /// Runs some code on the server between two ticks, and waits for its result.
    pub fn with<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Server) -> T + Send + 'static,
    ) -> Result<T, Error> {
        self.remote().with(job)
    }

    pub(crate) fn remote(&self) -> Remote {
        match &self.running {
            Some(running) => Remote(Arc::downgrade(&running.calls)),
            None => Remote::default(),
        }
    }

    /// Runs a console line as the operator. The inner result is its answer, or why it was not done.
    pub fn command(&self, line: &str) -> Result<Result<String, String>, Error> {
        let line = line.to_owned();
        let (reply, outcome) = mpsc::channel();
        self.remote().send(move |server| {
            server.submit(Caller::operator("terminal"), &line, move |answer| _ = reply.send(answer))
        });
        outcome.recv().map_err(|_| Error::Stopped)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

/// The server's thread. It returns once the server has stopped, or has run out of time to save.
fn serve(
    mut quic: QuicServer,
    mut socket: Socket,
    inbox: &Receiver<Call>,
    store: Option<&StoreThreads>,
    map_writes: Option<Sender<MapWrite>>,
) -> Result<(), Error> {
    let mut due = Instant::now();
    let mut give_up_at = None;
    // Time spent on the socket since the last tick.
    let mut busy = Duration::ZERO;
    loop {
        let woke = Instant::now();
        socket.receive(|from, local_ip, payload| {
            quic.receive(Instant::now(), from, local_ip, payload)
        });
        quic.deliver();
        let now = Instant::now();
        busy += now - woke;
        if now < due {
            thread::sleep(READ_EVERY.min(due - now));
            continue;
        } else if now - due > MOST_BEHIND {
            tracing::warn!("the server fell {} ms behind", (now - due).as_millis());
            due = now;
        }
        due += TICK;
        let stopping = loop {
            match inbox.try_recv() {
                Ok(job) => job(&mut quic.server),
                Err(error) => break error == TryRecvError::Disconnected,
            }
        };
        if (stopping || quic.server.is_stopping()) && give_up_at.is_none() {
            quic.server.stop("the server has shut down");
            give_up_at = Some(now + LAST_SAVE_TIME);
        }
        if let Some(store) = store {
            store.deliver(&mut quic.server);
        }
        // One more tick, to tell the players.
        let stopped = quic.server.has_stopped();
        quic.tick(Instant::now(), |to, local_ip, payload| socket.queue(to, local_ip, payload));
        socket.flush(quic.server.workers());
        quic.server.was_busy_for(std::mem::take(&mut busy) + now.elapsed());
        let jobs = quic.server.take_jobs();
        if let Some(store) = store {
            store.run(jobs);
        }
        if let Some(keeper) = &map_writes {
            quic.server.take_map_writes().into_iter().for_each(|write| _ = keeper.send(write));
        }
        if stopped {
            return match quic.server.halted() {
                Some(cause) => Err(Error::Unsaved(cause.to_owned())),
                None => Ok(()),
            };
        }
        if give_up_at.is_some_and(|at| now > at) {
            let cause = quic.server.trouble().unwrap_or("it took too long");
            return Err(Error::Unsaved(cause.to_owned()));
        }
    }
}
