//! The real window under Xvfb, joined to a server in this process and played with xdotool.

#![allow(dead_code, reason = "each test file uses a part")]

use ravelin::sim::glam::{Vec2, Vec3};
use ravelin::sim::{Character, Look};
use ravelin::{Game, Host, Realm, Settings};
use std::f32::consts::{PI, TAU};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, MutexGuard};
use std::thread::sleep;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(90);
/// A view that has not moved for this long has no turn on its way, even when frames are slow.
const REST: Duration = Duration::from_secs(2);
/// One software renderer at a time.
static TURN: Mutex<()> = Mutex::new(());

/// Waits until no other test has a window.
pub fn take_turn() -> MutexGuard<'static, ()> {
    TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// It is killed as this is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Window {
    game: Process,
    /// What the game prints, which includes its `--stats` each second.
    lines: Receiver<String>,
    display: String,
    _xvfb: Process,
    _turn: MutexGuard<'static, ()>,
}

pub fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// An example's program is called as its game is, and is built beside Ravelin's.
fn program_of(name: &str) -> Command {
    let mut program = PathBuf::from(env!("CARGO_BIN_EXE_ravelin-game"));
    if name != "Ravelin" {
        program.set_file_name(name.to_lowercase());
    }
    Command::new(program)
}

impl Window {
    pub fn open(size: &str, arguments: &[&str]) -> Self {
        Self::with_settings(size, "", arguments)
    }

    pub fn with_settings(size: &str, settings: &str, arguments: &[&str]) -> Self {
        Self::of("Ravelin", size, settings, arguments)
    }

    fn of(name: &str, size: &str, settings: &str, arguments: &[&str]) -> Self {
        Self::of_program(program_of(name), name, size, settings, arguments)
    }

    /// Runs a program whose window has the title `name`.
    pub fn of_program(
        mut game: Command,
        name: &str,
        size: &str,
        settings: &str,
        arguments: &[&str],
    ) -> Self {
        let turn = take_turn();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{size}x24"),
        ]);
        let mut xvfb = Process(xvfb.stdout(Stdio::piped()).spawn().expect("these tests need Xvfb"));
        let number = BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        let _ = std::fs::remove_file(scratch("servers.toml"));
        std::fs::write(scratch("settings.toml"), settings).unwrap();
        let _ = std::fs::remove_dir_all(scratch("own-world"));

        game.args(["--size", size, "--stats", "--settings"])
            .arg(scratch("settings.toml"))
            .arg("--data")
            .arg(scratch("own-world"))
            .args(arguments);
        game.env("DISPLAY", &display).env("RUST_LOG", "error").env("XDG_RUNTIME_DIR", scratch(""));
        game.env("XDG_CACHE_HOME", scratch("cache")).env_remove("WAYLAND_DISPLAY");
        let mut game = Process(game.stdout(Stdio::piped()).spawn().unwrap());
        let (output, (sender, lines)) =
            (BufReader::new(game.0.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).for_each(|line| _ = sender.send(line))
        });

        let mut window = Self { game, lines, display, _xvfb: xvfb, _turn: turn };
        window.until("the window opens", |it| {
            it.try_xdotool(&format!("search --name ^{name}$ windowfocus"))
        });
        window
    }

    /// The figures of the next whole second.
    pub fn next_stats(&self) -> serde_json::Value {
        self.await_line("{").parse().unwrap()
    }

    /// The next line that the game prints which starts in some way.
    pub fn await_line(&self, start: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        let lines = std::iter::from_fn(|| {
            self.lines.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()
        });
        lines
            .into_iter()
            .find(|line| line.starts_with(start))
            .unwrap_or_else(|| panic!("the game never printed {start}"))
    }

    pub fn skip_stats(&self) {
        self.lines.try_iter().for_each(drop);
    }

    pub fn xdotool(&self, line: &str) {
        assert!(self.try_xdotool(line), "xdotool {line}");
    }

    pub fn has_ended(&mut self) -> bool {
        self.game.0.try_wait().unwrap().is_some()
    }

    pub fn screenshot(&self, name: &str) {
        // Long enough for a frame, or for a new shader.
        sleep(Duration::from_millis(700));
        self.snap(name);
    }

    /// A screenshot with no wait, for things that pass.
    pub fn snap(&self, name: &str) {
        let mut import = Command::new("import");
        import
            .args(["-window", "root"])
            .arg(scratch(&format!("{name}.png")))
            .env("DISPLAY", &self.display);
        assert!(import.status().expect("these tests need ImageMagick").success());
    }

    /// Takes a screenshot with no wait, and reads it.
    pub fn pixels(&self, name: &str) -> image::RgbImage {
        self.snap(name);
        image::open(scratch(&format!("{name}.png"))).unwrap().into_rgb8()
    }

    /// How many different colours a screenshot has. A blank screen has few.
    pub fn colours_in(&self, name: &str) -> u32 {
        self.screenshot(name);
        let mut identify = Command::new("identify");
        identify.args(["-format", "%k"]).arg(scratch(&format!("{name}.png")));
        let output = identify.output().expect("these tests need ImageMagick");
        String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
    }

    pub fn until(&mut self, what: &str, mut done: impl FnMut(&Self) -> bool) {
        let started = Instant::now();
        while !done(self) {
            assert!(self.game.0.try_wait().unwrap().is_none(), "the game ended before: {what}");
            if started.elapsed() > PATIENCE {
                self.screenshot("failure");
                panic!("never happened: {what}");
            }
            sleep(Duration::from_millis(10));
        }
    }

    fn try_xdotool(&self, line: &str) -> bool {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(line.split(' ')).env("DISPLAY", &self.display);
        xdotool.output().expect("these tests need xdotool").status.success()
    }
}

/// A window, and the server that it has joined as `ann`.
pub struct Stage {
    pub window: Window,
    pub host: Host,
    /// The X server decides how many counts a step of the pointer is.
    radians_per_step: f32,
}

impl Stage {
    pub fn new(game: Game, settings: Settings, start: [f32; 2], arguments: &[&str]) -> Self {
        Self::on(("960x540", ""), game, settings, start, arguments)
    }

    /// Like `new`, in a window of some size and with a settings file.
    pub fn on(
        window: (&str, &str),
        game: Game,
        settings: Settings,
        start: [f32; 2],
        arguments: &[&str],
    ) -> Self {
        Self::of_program(program_of(game.name()), window, game, settings, start, arguments)
    }

    /// Like `on`, with the program that opens the game's window.
    pub fn of_program(
        program: Command,
        (size, file): (&str, &str),
        game: Game,
        settings: Settings,
        start: [f32; 2],
        arguments: &[&str],
    ) -> Self {
        let name = game.name();
        let host = Host::start(game, settings, "127.0.0.1:0".parse().unwrap()).unwrap();
        host.with(move |server| server.reserve("ann".parse().unwrap(), start.into())).unwrap();
        let address = host.address().to_string();
        let window = Window::of_program(
            program,
            name,
            size,
            file,
            &[&["--guest", &address, "--name", "ann"], arguments].concat(),
        );
        // By the third second the shaders are compiled and the pointer is held.
        (0..3).for_each(|_| drop(window.next_stats()));
        let mut stage = Self { window, host, radians_per_step: 0.0 };
        let before = stage.ann().controls.look.yaw;
        stage.window.xdotool("mousemove_relative 100 0");
        stage.until("the view turns", move |_, ann| ann.controls.look.yaw != before);
        let turned = stage.ann().controls.look.yaw.0.wrapping_sub(before.0);
        stage.radians_per_step = f32::from(turned) / 65_536.0 * TAU / 100.0;
        stage.face(0.0, 0.0);
        stage
    }

    pub fn ann(&self) -> Character {
        self.host.with(|server| server.realm().named("ann").unwrap().1.clone()).unwrap()
    }

    pub fn command(&self, line: &str) {
        assert_eq!(self.host.command(line).unwrap(), Ok("ok".to_owned()), "{line}");
    }

    /// Waits until something holds on the server.
    pub fn until(
        &mut self,
        what: &str,
        holds: impl Fn(&Realm, &Character) -> bool + Copy + Send + 'static,
    ) {
        let check =
            move |realm: &Realm| realm.named("ann").is_some_and(|(_, ann)| holds(realm, ann));
        self.window.until(what, |_| self.host.with(move |server| check(server.realm())).unwrap());
    }

    /// How many steps of the pointer turn the view by an angle.
    pub fn steps_for(&self, degrees: f32) -> f32 {
        degrees.to_radians() / self.radians_per_step
    }

    /// Turns the view to a yaw and a pitch, in degrees.
    ///
    /// The server's look is behind the window's, so a turn that was still on its way makes the first
    /// try miss. It then aims again, once the view has come to rest.
    pub fn face(&mut self, yaw: f32, pitch: f32) {
        let wanted = Look::from_radians(yaw.to_radians(), pitch.to_radians());
        let (host, radians_per_step) = (&self.host, self.radians_per_step);
        // The last look that was seen, and since when.
        let mut resting: Option<(Look, Instant)> = None;
        self.window.until("the view arrives", |window| {
            let look = host.with(|server| server.realm().named("ann").unwrap().1.controls.look);
            let look = look.unwrap();
            match resting {
                Some(_) if look.direction().distance(wanted.direction()) < 0.01 => return true,
                Some((last, _)) if last != look => {}
                Some((_, since)) if since.elapsed() < REST => return false,
                _ => {
                    let turn =
                        (wanted.yaw.radians() - look.yaw.radians() + PI).rem_euclid(TAU) - PI;
                    let angles = Vec2::new(turn, look.pitch() - wanted.pitch());
                    let steps = (angles / radians_per_step).round();
                    window.xdotool(&format!("mousemove_relative -- {} {}", steps.x, steps.y));
                }
            }
            resting = Some((look, Instant::now()));
            false
        });
    }

    /// Takes what is in a slot of the hotbar in hand, by its key.
    pub fn hold(&mut self, key: u8) {
        self.window.xdotool(&format!("key {key}"));
        let hand = ravelin::sim::movement::Hand::Slot(ravelin::sim::SlotIndex(key - 1));
        self.until("it is in her hand", move |_, ann| ann.body.hand == hand);
    }

    /// Puts the crosshair on a point, allowing for the camera's place over the right shoulder.
    pub fn aim(&mut self, point: [f32; 3]) {
        let offset = Vec3::from(point) - self.ann().body.eye() - Vec3::Y * 0.12;
        let level = offset.with_y(0.0).length();
        let has_item = matches!(self.ann().body.hand, ravelin::sim::movement::Hand::Slot(_));
        let shoulder_m: f32 = if has_item { 0.95 } else { 0.6 };
        let yaw = offset.x.atan2(-offset.z) - (shoulder_m / level).asin();
        let ahead_m = (level * level - shoulder_m * shoulder_m).sqrt();
        self.face(yaw.to_degrees(), offset.y.atan2(ahead_m).to_degrees());
    }
}

/// Another client, named `bot`, who stands still until this is dropped.
pub struct Bot {
    _alive: mpsc::Sender<()>,
}

impl Bot {
    pub fn start(stage: &Stage, start: [f32; 2]) -> Self {
        let name: ravelin::sim::Name = "bot".parse().unwrap();
        let client = ravelin::client::Client::new(ravelin::sandbox(), name.clone());
        stage.host.with(move |server| server.reserve(name, start.into())).unwrap();
        let mut connection =
            ravelin::Connection::open(client, stage.host.address(), Default::default()).unwrap();
        let (alive, dropped) = mpsc::channel();
        std::thread::spawn(move || {
            while dropped.recv_timeout(ravelin::sim::TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                connection.update(|session| session.controls());
            }
        });
        Self { _alive: alive }
    }
}

/// The sandbox with some more content.
pub fn with(content: &str) -> Game {
    let mut game = ravelin::sandbox();
    game.add_content([ravelin::sim::content::ContentFile::new("test", content)]).unwrap();
    game
}

pub fn art_dir() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/art")
}

/// The sandbox with a mod that has models, pictures and sounds.
pub fn with_art() -> Game {
    let mut game = ravelin::sandbox();
    ravelin::add_content_dir(&mut game, &art_dir()).unwrap();
    game
}
