//! A hub and a fleet's server against doubles of Kubernetes and of the Agones sidecar. They need a
//! PostgreSQL, and `RAVELIN_TEST_AGONES` set to the `proto` folder of the `agones` crate.

mod databases;
mod hosted;
mod protos;
mod served;

use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use databases::RUNTIME;
use hosted::{PASSWORD, code, eventually};
use protos::Protos;
use ravelin::hub::HubClient;
use ravelin::hub::api::{AcceptInvitation, InviteToParty, ListServers, QuickPlay};
use ravelin::{Connection, sandbox};
use serde_json::{Value, json};
use served::{Process, ravelin};
use std::net::{TcpListener, UdpSocket};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

const ALLOCATIONS: &str = "/apis/allocation.agones.dev/v1/namespaces/games/gameserverallocations";

#[derive(Default)]
struct Agones {
    protos: Protos,
    port: u16,
    state: &'static str,
    annotations: Value,
    players: Vec<Value>,
    capacity: usize,
    /// Whether a change to the list finds it full, though it had room when it was read.
    fills_up: bool,
    list_calls: u32,
    beats: u32,
    allocations: u32,
    /// The only one that a hub may ask for.
    expected_world: &'static str,
    expected_game: Option<&'static str>,
    /// What a real one would have dropped silently, or refused.
    complaints: Vec<String>,
}

type Reply = Option<(StatusCode, Value)>;

/// The sidecar's errors have no gRPC code, so its gateway gives them the status 500.
fn refusal(message: &str) -> Reply {
    Some((StatusCode::INTERNAL_SERVER_ERROR, json!({ "code": 2, "message": message })))
}

impl Agones {
    /// A GameServer whose pod has just started.
    fn new() -> Self {
        let folder = std::env::var("RAVELIN_TEST_AGONES").expect("RAVELIN_TEST_AGONES is set");
        let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut agones = Self {
            port,
            state: "Scheduled",
            annotations: json!({}),
            capacity: 200,
            expected_world: "world-1",
            ..Self::default()
        };
        for file in ["sdk/sdk.proto", "sdk/beta/beta.proto"] {
            agones.protos.read(&std::fs::read_to_string(Path::new(&folder).join(file)).unwrap());
        }
        agones
    }

    fn allocated() -> Self {
        Self {
            state: "Allocated",
            annotations: json!({ "ravelin/world": "world-1" }),
            ..Self::new()
        }
    }

    fn sidecar(&mut self, method: &str, path: &str, _: &str, body: Value) -> Reply {
        let [request, reply] = self.protos.route(method, path)?;
        (method == "GET" || self.protos.fits(request, &body)).then_some(())?;
        let mut answer = json!({});
        self.list_calls += u32::from(path.contains("/lists/"));
        match path.rsplit(['/', ':']).next()? {
            "ready" if self.state == "Scheduled" => self.state = "Ready",
            "health" => self.beats += 1,
            "shutdown" => self.state = "Shutdown",
            "players" => {
                let capacity = self.capacity.to_string();
                answer = json!({ "name": "players", "capacity": capacity, "values": self.players });
            }
            "addValue" if self.fills_up || self.players.len() >= self.capacity => {
                return refusal("out of range. No available capacity");
            }
            "addValue" if self.players.contains(&body["value"]) => {
                return refusal("already exists");
            }
            "addValue" => self.players.push(body["value"].clone()),
            "removeValue" if !self.players.contains(&body["value"]) => return refusal("not found"),
            "removeValue" => self.players.retain(|name| *name != body["value"]),
            "gameserver" => {
                answer = json!({
                    "object_meta": { "name": "ravelin-x", "generation": "1", "annotations": self.annotations },
                    "status": { "state": self.state, "address": "127.0.0.1", "ports": [{ "name": "game", "port": self.port }] },
                })
            }
            _ => return None,
        }
        self.protos.fits(reply, &answer).then_some((StatusCode::OK, answer))
    }

    /// No `.proto` file covers this call, so the body is compared whole.
    fn kubernetes(&mut self, method: &str, path: &str, bearer: &str, body: Value) -> Reply {
        let mut annotations = json!({ "ravelin/world": self.expected_world });
        if let Some(game) = self.expected_game {
            annotations["ravelin/game"] = game.into();
        }
        let spec = json!({
            "selectors": [{ "matchLabels": { "agones.dev/fleet": "ravelin" }, "gameServerState": "Ready" }],
            "metadata": { "annotations": annotations },
        });
        let wanted = json!({ "apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation", "spec": spec });
        ((method, path, bearer, &body) == ("POST", ALLOCATIONS, "Bearer the-token", &wanted))
            .then_some(())?;
        self.allocations += 1;
        let state = match self.state {
            _ if self.allocations == 2 => "Contention",
            "Ready" => {
                (self.state, self.annotations) =
                    ("Allocated", body["spec"]["metadata"]["annotations"].clone());
                "Allocated"
            }
            _ => "UnAllocated",
        };
        Some((StatusCode::CREATED, json!({ "status": { "state": state } })))
    }
}

fn serve(
    agones: &Arc<Mutex<Agones>>,
    listener: TcpListener,
    tls: Option<rustls::ServerConfig>,
    answer: fn(&mut Agones, &str, &str, &str, Value) -> Reply,
) {
    let agones = agones.clone();
    let handle = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| async move {
        let (mut agones, bearer) = (
            agones.lock().unwrap(),
            headers.get("authorization").map_or("", |it| it.to_str().unwrap()),
        );
        let reply = answer(
            &mut agones,
            method.as_str(),
            uri.path(),
            bearer,
            serde_json::from_slice(&body).unwrap_or_default(),
        );
        agones.complaints.extend(reply.is_none().then(|| format!("{method} {uri} {body:?}")));
        reply.map_or((StatusCode::BAD_REQUEST, String::new()), |it| (it.0, it.1.to_string()))
    };
    listener.set_nonblocking(true).unwrap();
    RUNTIME.spawn(async {
        ravelin::hub::listen(Router::new().fallback(handle), listener.try_into().unwrap(), tls)
            .await
    });
}

/// Writes a pod's service account, and returns the TLS that it trusts.
fn service_account(folder: &Path) -> rustls::ServerConfig {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    for (name, text) in
        [("token", "the-token\n"), ("namespace", "games"), ("ca.crt", &made.cert.pem())]
    {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let tls = rustls::ServerConfig::builder_with_provider(ravelin_net::provider())
        .with_safe_default_protocol_versions();
    tls.unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], key.into())
        .unwrap()
}

fn hub_with_fleet(agones: &Arc<Mutex<Agones>>, data: &Path, database: &str) -> Process {
    let api = TcpListener::bind("127.0.0.1:0").unwrap();
    let api_port = api.local_addr().unwrap().port().to_string();
    serve(agones, api, Some(service_account(data)), Agones::kubernetes);
    let settings =
        format!("agones_fleet = 'ravelin'\nagones_games = ['duel']\nkubernetes_account = {data:?}");
    std::fs::write(data.join("settings.toml"), settings).unwrap();
    let mut command = ravelin("hub", data, &["--listen", "127.0.0.1:0", "--database", database]);
    command.env("KUBERNETES_SERVICE_HOST", "127.0.0.1").env("KUBERNETES_SERVICE_PORT", api_port);
    Process::start(command)
}

/// A fleet's server beside its sidecar.
struct Pod {
    server: Process,
    agones: Arc<Mutex<Agones>>,
    _data: tempfile::TempDir,
}

impl Pod {
    fn start(agones: Agones, database: &str, settings: &str) -> Self {
        let data = tempfile::tempdir().unwrap();
        std::fs::write(data.path().join("settings.toml"), settings).unwrap();
        let (listen, agones) = (format!("127.0.0.1:{}", agones.port), Arc::new(Mutex::new(agones)));
        let sidecar = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut command =
            ravelin("serve", data.path(), &["--listen", &listen, "--database", database]);
        command.env("AGONES_SDK_HTTP_PORT", sidecar.local_addr().unwrap().port().to_string());
        serve(&agones, sidecar, None, Agones::sidecar);
        Self { server: Process::start(command), agones, _data: data }
    }

    fn agones(&self) -> MutexGuard<'_, Agones> {
        self.agones.lock().unwrap()
    }

    fn exit_code(&mut self) -> Option<i32> {
        eventually("it exits", || self.server.process.try_wait().unwrap().is_some());
        self.server.process.wait().unwrap().code()
    }
}

/// An allocated server with players, and their hub.
struct Match {
    players: Vec<Connection>,
    pod: Pod,
    _hub: Process,
    _hub_data: tempfile::TempDir,
}

impl Match {
    fn start(agones: Agones, names: &[&str]) -> Self {
        let (database, hub_data) = (databases::new_postgres(), tempfile::tempdir().unwrap());
        let flags = ["--listen", "127.0.0.1:0", "--database", &database];
        let mut hub = Process::start(ravelin("hub", hub_data.path(), &flags));
        let mut client = HubClient::new(hub.line_after("invite: ").parse().unwrap());
        let mut pod = Pod::start(agones, &database, "view_rings = 1");
        pod.server.line_after("dashboard: ");
        let join = |name: &&str| {
            client.sign_up(name, PASSWORD).unwrap();
            let player =
                Connection::reserve(sandbox(), &mut client, "world-1", Default::default(), |c| c);
            let mut player = player.unwrap();
            player.wait_until(|client| client.session().is_some()).unwrap();
            player
        };
        Self { players: names.iter().map(join).collect(), pod, _hub: hub, _hub_data: hub_data }
    }

    fn play_until(&mut self, what: &str, holds: impl Fn(&Agones) -> bool) {
        eventually(what, || {
            for player in &mut self.players {
                player.update(|_| Default::default());
            }
            holds(&self.pod.agones())
        });
    }

    /// Once it has had the time to report who is playing.
    fn assert_list_is_left_alone(&mut self) {
        let beats = self.pod.agones().beats;
        self.play_until("the players are reported", |agones| agones.beats >= beats + 3);
        let calls = self.pod.agones().list_calls;
        self.play_until("more beats pass", |agones| agones.beats >= beats + 5);
        assert_eq!(self.pod.agones().list_calls, calls);
    }
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn a_server_that_cannot_start_is_neither_ready_nor_shut_down() {
    let database = databases::new_postgres();
    let missing = format!("{database}_missing");
    for (database, settings, code, cause) in [
        (&database, "view_rings = 9", 2, "9 is not from 1 to 8"),
        (&database, "certificate = 'missing.pem'", 1, "missing.pem"),
        (&missing, "", 1, "PostgreSQL"),
    ] {
        let mut pod = Pod::start(Agones::new(), database, settings);
        assert_eq!(pod.exit_code(), Some(code), "{cause}");
        assert!(pod.server.log().contains(cause), "{}", pod.server.log());
        assert_eq!(pod.agones().state, "Scheduled", "{cause}");
    }
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn a_failure_after_allocation_does_not_shut_the_pod_down() {
    let no_world = Agones { annotations: json!({}), ..Agones::allocated() };
    let mut pod = Pod::start(no_world, &databases::new_postgres(), "");
    assert_eq!(pod.exit_code(), Some(1));
    assert_eq!(pod.agones().state, "Allocated");
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn a_refusal_is_not_retried() {
    let mut game = Match::start(Agones { fills_up: true, ..Agones::allocated() }, &["ann"]);
    game.assert_list_is_left_alone();
    assert_eq!(game.pod.server.log().matches("No available capacity").count(), 1);
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn a_full_list_is_left_alone_until_it_has_room() {
    let mut game = Match::start(Agones { capacity: 1, ..Agones::allocated() }, &["ann", "bob"]);
    game.assert_list_is_left_alone();
    assert_eq!(game.pod.agones().players, ["ann"]);
    game.players[0].client_mut().log_out();
    game.play_until("he takes her place", |agones| agones.players == ["bob"]);
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn a_restart_in_the_pod_corrects_the_list() {
    let players = vec!["ann".into(), "gone".into()];
    let mut game = Match::start(Agones { players, ..Agones::allocated() }, &["ann"]);
    game.play_until("only she is listed", |agones| agones.players == ["ann"]);
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn quick_play_allocates_a_server_which_reports_its_players_and_shuts_down_when_empty() {
    let (mut agones, database) = (Agones::new(), databases::new_postgres());
    let port = agones.port;
    for (path, body) in [
        ("/ready", json!({ "now": "1" })),
        ("/v1beta1/lists/players:addValue", json!({ "values": "ann" })),
        ("/v1/ready", json!({})),
    ] {
        assert_eq!(agones.sidecar("POST", path, "", body), None, "the double is strict");
    }
    let (agones, [hub_data, world_data]) =
        (Arc::new(Mutex::new(agones)), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let sidecar = TcpListener::bind("127.0.0.1:0").unwrap();
    let sidecar_port = sidecar.local_addr().unwrap().port().to_string();
    let mut hub = hub_with_fleet(&agones, hub_data.path(), &database);
    let mut ann = HubClient::new(hub.line_after("invite: ").parse().unwrap());
    ann.sign_up("ann", PASSWORD).unwrap();
    assert_eq!(code(ann.call(&QuickPlay::default())), "full", "no server is ready");

    std::fs::write(world_data.path().join("settings.toml"), "idle_stop_s = 8").unwrap();
    let mut command = ravelin(
        "serve",
        world_data.path(),
        &["--listen", &format!("127.0.0.1:{port}"), "--database", &database],
    );
    command.env("AGONES_SDK_HTTP_PORT", sidecar_port);
    let mut world = Process::start(command);
    world.line_after("waiting to be allocated");
    // The sidecar comes later than the server's first call will wait.
    std::thread::sleep(std::time::Duration::from_millis(2500));
    serve(&agones, sidecar, None, Agones::sidecar);
    let now = || agones.lock().unwrap();
    eventually("it is ready and alive", || now().beats > 0);
    assert!(ann.call(&ListServers {}).unwrap().servers.is_empty());

    assert_eq!(ann.call(&QuickPlay::default()).unwrap().server, "world-1");
    let mut playing =
        Connection::reserve(sandbox(), &mut ann, "world-1", Default::default(), |it| it).unwrap();
    let beats = now().beats;
    eventually("she is listed", || {
        playing.update(|_| Default::default());
        let agones = now();
        agones.players == ["ann"] && agones.beats > beats
    });
    assert_eq!(ann.call(&QuickPlay::default()).unwrap().server, "world-1");
    drop(playing);
    assert!(world.process.wait().unwrap().success());
    let agones = now();
    assert_eq!(
        (agones.state, agones.allocations, &agones.players, &agones.complaints),
        ("Shutdown", 3, &vec![], &vec![])
    );
}

/// A fleet with one server ready, in which ann has built in `world-7`, which has stopped since, and
/// in which `busy` is running with room.
struct Returning {
    ann: HubClient,
    pod: Pod,
    _processes: [Process; 2],
    _folder: tempfile::TempDir,
}

impl Returning {
    fn start() -> Self {
        let (database, folder) = (databases::new_postgres(), tempfile::tempdir().unwrap());
        let pod = Pod::start(Agones { expected_world: "world-7", ..Agones::new() }, &database, "");
        let mut hub = hub_with_fleet(&pod.agones, folder.path(), &database);
        let mut ann = HubClient::new(hub.line_after("invite: ").parse().unwrap());
        ann.sign_up("ann", PASSWORD).unwrap();
        let [mut home, busy] = ["world-7", "busy"].map(|name| {
            let flags =
                ["--no-hub", "--listen", "127.0.0.1:0", "--world", name, "--database", &database];
            let mut world = Process::start(ravelin("serve", &folder.path().join(name), &flags));
            world.line_after("dashboard: ");
            world
        });
        let playing =
            Connection::reserve(sandbox(), &mut ann, "world-7", Default::default(), |c| c);
        playing.unwrap().wait_until(|client| client.session().is_some()).unwrap();
        assert_eq!(home.command("place floor 0 0 0"), "ok");
        home.command("shutdown 0");
        assert!(home.process.wait().unwrap().success());
        eventually("a server is ready", || pod.agones().state == "Ready");
        Self { ann, pod, _processes: [hub, busy], _folder: folder }
    }

    fn listed(&mut self) -> Vec<(String, bool)> {
        let servers = self.ann.call(&ListServers {}).unwrap().servers;
        servers.into_iter().map(|server| (server.name, server.stopped)).collect()
    }
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn a_stopped_world_is_listed_and_starts_when_a_seat_is_asked_for() {
    let mut fleet = Returning::start();
    assert_eq!(fleet.listed(), [("busy".to_owned(), false), ("world-7".to_owned(), true)]);
    fleet.ann.reserve("world-7").unwrap();
    assert_eq!(fleet.listed(), [("busy".to_owned(), false), ("world-7".to_owned(), false)]);
    fleet.pod.server.line_after("dashboard: ");
    assert_eq!(fleet.pod.server.command("place floor 0 0 0"), "Something is already built there");
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn quick_play_starts_the_world_that_its_player_was_last_in() {
    let mut fleet = Returning::start();
    assert_eq!(fleet.ann.call(&QuickPlay::default()).unwrap().server, "world-7");
    // Now that both run, and whatever their order.
    assert_eq!(fleet.ann.call(&QuickPlay::default()).unwrap().server, "world-7");
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn quick_play_neither_finds_nor_starts_a_world_for_another_protocol() {
    let mut fleet = Returning::start();
    assert_eq!(
        code(fleet.ann.call(&QuickPlay { protocol: Some(1), ..QuickPlay::default() })),
        "full"
    );
    assert_eq!(fleet.pod.agones().allocations, 0);
}

/// Follows the world's word to another, as the window does. Returns that one's name.
fn travel(players: &mut [(HubClient, Connection)]) -> String {
    eventually("all are sent on", || {
        players.iter_mut().for_each(|(_, player)| player.update(|_| Default::default()));
        players.iter().all(|(_, player)| player.client().close_reason().is_some())
    });
    let mut world = String::new();
    for (hub, player) in players {
        world = player.client().close_reason().unwrap().destination().unwrap().to_owned();
        *player = Connection::reserve(sandbox(), hub, &world, Default::default(), |it| it).unwrap();
        player.wait_until(|client| client.session().is_some()).unwrap();
    }
    world
}

#[test]
#[ignore = "needs PostgreSQL and Agones' .proto files"]
fn a_party_goes_to_a_new_world_of_another_game_and_back_with_only_its_own_things() {
    let (database, folder) = (databases::new_postgres(), tempfile::tempdir().unwrap());
    let agones = Agones { expected_world: "duel-1", expected_game: Some("duel"), ..Agones::new() };
    let mut pod = Pod::start(agones, &database, "view_rings = 1");
    let mut hub = hub_with_fleet(&pod.agones, folder.path(), &database);
    let invite: ravelin::hub::Invite = hub.line_after("invite: ").parse().unwrap();
    let flags = ["--no-hub", "--listen", "127.0.0.1:0", "--world", "home", "--database", &database];
    let mut home = Process::start(ravelin("serve", &folder.path().join("home"), &flags));
    home.line_after("dashboard: ");
    let mut players = ["ann", "bob"].map(|name| {
        let mut hub = HubClient::new(invite.clone());
        hub.sign_up(name, PASSWORD).unwrap();
        let player = Connection::reserve(sandbox(), &mut hub, "home", Default::default(), |it| it);
        let mut player = player.unwrap();
        player.wait_until(|client| client.session().is_some()).unwrap();
        (hub, player)
    });
    players[0].0.call(&InviteToParty { name: "bob".into() }).unwrap();
    players[1].0.call(&AcceptInvitation { name: "ann".into() }).unwrap();
    assert_eq!(home.command("give bob gold 7"), "ok");
    assert_eq!(players[0].0.call(&ListServers {}).unwrap().games, ["duel", "sandbox"]);
    let ask = |game: &str| QuickPlay {
        game: Some(game.into()),
        brings_party: true,
        ..Default::default()
    };
    let bobs = |players: &[(HubClient, Connection)], id| {
        let session = players[1].1.client().session().unwrap();
        session.inventory().count(session.game().content().item_id(id).unwrap())
    };
    assert_eq!(code(players[0].0.call(&ask("chess"))), "full");
    eventually("a server is ready", || pod.agones().state == "Ready");

    players[0].0.call(&ask("duel")).unwrap();
    assert_eq!(travel(&mut players), "duel-1");
    assert_eq!(players[1].1.client().session().unwrap().game().content().game_id(), "duel");
    assert_eq!(bobs(&players, "gold"), 0);
    pod.server.line_after("dashboard: ");
    assert_eq!(pod.server.command("give bob amethyst 3"), "ok");

    players[1].0.call(&ask("sandbox")).unwrap();
    assert_eq!(travel(&mut players), "home");
    assert_eq!(["gold", "amethyst"].map(|id| bobs(&players, id)), [7, 0]);
}
