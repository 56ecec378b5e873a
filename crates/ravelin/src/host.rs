//! Gives a server what it lacks: a socket, a clock and a thread.

use crate::Error;
use ravelin_server::{QuicServer, Server, Settings};
use ravelin_sim::console::order;
use ravelin_sim::{Game, TICK};
use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A server that falls further behind than this gives up the lost time, so that it cannot spiral.
const MOST_BEHIND: Duration = Duration::from_millis(250);
/// The socket is read this often between ticks, which bounds the error in a packet's arrival time.
const READ_EVERY: Duration = Duration::from_millis(2);
/// A flood cannot keep the tick waiting for longer than this many packets take.
const MOST_PACKETS_AT_ONCE: usize = 4096;
const SOCKET_BUFFER_BYTES: usize = 4 << 20;

type Job = Box<dyn FnOnce(&mut Server) + Send>;

/// A running server. Dropping it tells the players and stops it.
pub struct Host {
    address: SocketAddr,
    running: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl Host {
    /// Starts serving a game on a UDP address. Port 0 picks a free one.
    pub fn start(game: Game, settings: Settings, listen: SocketAddr) -> Result<Self, Error> {
        let open = || {
            let socket = UdpSocket::bind(listen)?;
            socket.set_nonblocking(true)?;
            // The system may grant less, which only matters to a very full server.
            let _ = socket2::SockRef::from(&socket).set_recv_buffer_size(SOCKET_BUFFER_BYTES);
            Ok((socket.local_addr()?, socket))
        };
        let (address, socket) = open().map_err(Error::doing(format!("listen on UDP {listen}")))?;
        let quic = QuicServer::new(Server::new(game, settings), None)?;
        let (jobs, inbox) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("server".into())
            .spawn(move || serve(quic, &socket, &inbox));
        let thread = thread.map_err(Error::doing("start the server's thread"))?;
        Ok(Self { address, running: Some((jobs, thread)) })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Runs some code on the server between two ticks, and waits for its result.
    pub fn with<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Server) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, result) = mpsc::channel();
        let (jobs, _) = self.running.as_ref().ok_or(Error::Stopped)?;
        jobs.send(Box::new(move |server| _ = reply.send(job(server))))
            .map_err(|_| Error::Stopped)?;
        result.recv().map_err(|_| Error::Stopped)
    }

    /// Runs a console line in the next tick. The inner error says why it was not done.
    pub fn command(&self, line: &str) -> Result<Result<(), String>, Error> {
        let (line, (reply, outcome)) = (line.to_owned(), mpsc::channel());
        let queued = self.with(move |server| {
            let command = server.realm().game().read_command(&line)?;
            let reporting = order(move |realm| {
                let outcome = command(realm);
                let _ = reply.send(outcome.clone());
                outcome
            });
            reporting.map(|order| server.order(order))
        })?;
        Ok(match queued {
            Ok(()) => outcome.recv().map_err(|_| Error::Stopped)?.map_err(|it| it.to_string()),
            Err(error) => Err(error.to_string()),
        })
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}

fn serve(mut quic: QuicServer, socket: &UdpSocket, inbox: &Receiver<Job>) {
    // A packet that the socket will not take is one more lost packet.
    let transmit = |to, payload: &[u8]| _ = socket.send_to(payload, to);
    let mut buffer = [0; 2048];
    let mut due = Instant::now();
    loop {
        // Windows reports an earlier send's failure here, so an error need not mean "empty".
        for _ in 0..MOST_PACKETS_AT_ONCE {
            match socket.recv_from(&mut buffer) {
                Ok((length, from)) => quic.receive(Instant::now(), from, &buffer[..length]),
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        let now = Instant::now();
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
        if stopping {
            quic.server.disconnect_all("the server has shut down");
        }
        quic.tick(Instant::now(), transmit);
        if stopping {
            return;
        }
    }
}
