//! The settings file. A mistake in it names its line.

mod values;

use super::Setup;
use super::folder::Folder;
use crate::Error;
use ravelin_hub::{Fleet, Invite, Rules};
use ravelin_io::outward;
use ravelin_io::read_text;
use ravelin_net::Fingerprint;
use ravelin_server::Settings;
use ravelin_sim::content::ContentFile;
use ravelin_sim::{Game, Name, Rng};
use serde::Deserialize;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use values::{Address, GameId, Hours, Within};

pub(super) const FILE: &str = "settings.toml";
const TEMPLATE: &str = include_str!("settings.toml");
const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    pub address: Address,
    pub open_signup: bool,
    pub world: Name,
    seed: u64,
    max_players: Within<1, 8000>,
    view_rings: Within<1, 8>,
    player_bytes_per_s: Within<8000, 1_000_000>,
    threads: Within<0, 64>,
    idle_stop_s: Within<0, 604_800>,
    pub backup_every_h: Hours,
    pub backups_kept: Within<1, 10_000>,
    agones_fleet: String,
    agones_games: Vec<GameId>,
    kubernetes_account: PathBuf,
    claims_each: Option<Within<0, 1000>>,
    claims_stop_damage: Option<bool>,
    claims_stop_digging: Option<bool>,
    claims_lock_doors: Option<bool>,
    claims_protect_offline: Option<bool>,
    offline_delay_s: Option<Within<0, 86_400>>,
    pieces_each: Option<Within<0, 100_000_000>>,
    placed_each: Option<Within<0, 100_000_000>>,
    min_password_chars: Within<8, 128>,
    signups_per_hour: Within<1, 1_000_000>,
    seat_timeout_s: Within<1, 3600>,
    database: String,
    pub certificate: PathBuf,
    pub private_key: PathBuf,
    pub acme: bool,
    pub acme_directory: String,
    pub acme_port: Within<1, 65_535>,
}

impl Default for Options {
    fn default() -> Self {
        let rules = Rules::default();
        Self {
            address: Address(None),
            open_signup: false,
            world: "main".parse().expect("it is a name"),
            seed: 1,
            max_players: Within(2000),
            view_rings: Within(4),
            player_bytes_per_s: Within(Settings::flat(0).bytes_per_s),
            threads: Within(0),
            idle_stop_s: Within(0),
            backup_every_h: Hours(Duration::from_secs(6 * 3600)),
            backups_kept: Within(28),
            agones_fleet: String::new(),
            agones_games: Vec::new(),
            kubernetes_account: "/var/run/secrets/kubernetes.io/serviceaccount".into(),
            claims_each: None,
            claims_stop_damage: None,
            claims_stop_digging: None,
            claims_lock_doors: None,
            claims_protect_offline: None,
            offline_delay_s: None,
            pieces_each: None,
            placed_each: None,
            min_password_chars: Within(rules.min_password_chars.into()),
            signups_per_hour: Within(rules.signups_per_hour),
            seat_timeout_s: Within(rules.seat_s),
            database: String::new(),
            certificate: PathBuf::new(),
            private_key: PathBuf::new(),
            acme: false,
            acme_directory: instant_acme::LetsEncrypt::Production.url().to_owned(),
            acme_port: Within(443),
        }
    }
}

/// A settings file's text, naming this database in place of its own.
pub(super) fn with_database(text: &str, url: &str) -> String {
    let value = toml::Value::from(url).to_string();
    let (table, _) = toml::de::DeTable::parse_recoverable(text);
    match table.get_ref().get("database") {
        Some(old) => [&text[..old.span().start], &value, &text[old.span().end..]].concat(),
        None => format!("{}\ndatabase = {value}\n", text.trim_end()),
    }
}

/// A settings file's text with no database's URL in it, since that may have a password.
pub(super) fn without_database(text: &str) -> String {
    // Such as an old setting that has been commented out.
    let has_url = |line: &str| line.contains("postgres://") || line.contains("postgresql://");
    with_database(text, "").split_inclusive('\n').filter(|line| !has_url(line)).collect()
}

impl Options {
    /// A new file remembers the world, the seed and the database that the server first ran with.
    pub fn keep(folder: &Folder, setup: &Setup) -> Result<(), Error> {
        if setup.settings.is_some() {
            return Ok(());
        }
        folder.keep(FILE, || {
            let seed = setup.seed.filter(|&seed| i64::try_from(seed).is_ok()).unwrap_or(1);
            let world =
                format!("world = \"{}\"", setup.world.as_ref().map_or("main", Name::as_str));
            let text =
                TEMPLATE.replace("SEED", &seed.to_string()).replace("world = \"main\"", &world);
            with_database(&text, setup.database.as_deref().unwrap_or_default())
        })
    }

    /// `None` for the folder's own SQLite file.
    pub fn postgres_url(&self) -> Option<&str> {
        Some(self.database.as_str()).filter(|url| !url.is_empty())
    }

    /// With what a setup overrides.
    pub fn of(folder: &Folder, setup: &Setup) -> Result<Self, Error> {
        let mut options = Self::read(folder, setup.settings.as_deref())?;
        let wrong = |cause| Error::cannot("start", cause);
        if let Some(address) = &setup.address {
            options.address = Address::try_from(address.clone()).map_err(wrong)?;
        }
        options.database = setup.database.clone().unwrap_or(options.database);
        options.world = setup.world.clone().unwrap_or(options.world);
        options.view_rings =
            setup.view_rings.map_or(options.view_rings, |rings| Within(rings.into()));
        options.seed = setup.seed.unwrap_or(options.seed);
        if setup.is_in_pod {
            // So that the worlds of a fleet differ, though they share their settings.
            for byte in options.world.as_str().bytes() {
                options.seed = Rng::new(options.seed ^ u64::from(byte)).bits();
            }
        }
        if options.database.is_empty() && !setup.has_hub {
            return Err(wrong(
                "a world and a hub that run apart meet in PostgreSQL, so set `database`",
            ));
        }
        Ok(options)
    }

    /// A folder with no settings file has the defaults.
    fn read(folder: &Folder, named: Option<&Path>) -> Result<Self, Error> {
        let path = named.map_or_else(|| folder.file(FILE), Path::to_owned);
        let text = if path.exists() || named.is_some() {
            read_text(&path, MAX_BYTES)?
        } else {
            String::new()
        };
        let mut options: Self = toml::from_str(&text).map_err(|error| {
            // Toml's own display quotes the line, which may hold the database's password.
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            Error::in_settings(path, line, error.message())
        })?;
        // It is never written to a file.
        let given = std::env::var("RAVELIN_DATABASE").ok().filter(|url| !url.is_empty());
        options.database = given.unwrap_or(options.database);
        Ok(options)
    }

    pub fn settings(&self) -> Settings {
        let mut settings = Settings::island(self.seed);
        settings.view_rings = self.view_rings.0 as u8;
        settings.max_players = self.max_players.0 as u16;
        settings.bytes_per_s = self.player_bytes_per_s.0;
        settings.threads = self.threads.0 as u8;
        settings.idle_stop_s = self.idle_stop_s.0;
        settings
    }

    /// Claims and quotas are content, so that clients get them as they join.
    pub fn change_rules(&self, game: &mut Game) -> Result<(), Error> {
        let switches = [
            ("claims_stop_damage", self.claims_stop_damage),
            ("claims_stop_digging", self.claims_stop_digging),
            ("claims_lock_doors", self.claims_lock_doors),
            ("claims_protect_offline", self.claims_protect_offline),
        ];
        let counts = [
            ("claims_each", self.claims_each.as_ref().map(|count| count.0)),
            ("offline_delay_s", self.offline_delay_s.as_ref().map(|seconds| seconds.0)),
            ("pieces_each", self.pieces_each.as_ref().map(|count| count.0)),
            ("placed_each", self.placed_each.as_ref().map(|count| count.0)),
        ];
        let switches = switches.into_iter().filter_map(|(key, on)| Some((key, on?.to_string())));
        let counts = counts.into_iter().filter_map(|(key, count)| Some((key, count?.to_string())));
        let mut text = String::new();
        for (key, value) in switches.chain(counts) {
            if !game.content().has_claims() {
                let cause =
                    format!("`{key}` is set in {FILE}, but this game has no claims or quotas");
                return Err(Error::cannot("start", cause));
            }
            text += &format!("land.{key} = {value}\n");
        }
        if !text.is_empty() {
            game.add_content([ContentFile::new(FILE, text)])?;
        }
        Ok(())
    }

    /// Without an address in the settings, it names this machine on its own network.
    pub fn invite(&self, bound: SocketAddr, fingerprint: Fingerprint) -> Invite {
        let own =
            || (outward(bound).to_string().parse().expect("an IP address is an address"), false);
        let (mut invite, has_port) = self.address.0.clone().unwrap_or_else(own);
        if !has_port {
            invite.port = bound.port();
        }
        invite.fingerprint = Some(fingerprint);
        invite
    }

    fn fleet(&self) -> Result<Fleet, Error> {
        let [host, port] =
            ["HOST", "PORT"].map(|part| std::env::var(format!("KUBERNETES_SERVICE_{part}")).ok());
        let outside = "`agones_fleet` is set, but this is not a Kubernetes pod";
        let api = host
            .zip(port.and_then(|port| port.parse().ok()))
            .ok_or_else(|| Error::cannot("start", outside))?;
        Ok(Fleet {
            name: self.agones_fleet.clone(),
            games: self.agones_games.iter().map(|game| game.0.clone()).collect(),
            api,
            account: self.kubernetes_account.clone(),
        })
    }

    pub fn rules(
        &self,
        game: &Game,
        setup: &Setup,
        secret: Option<String>,
    ) -> Result<Rules, Error> {
        let mut rules = Rules::default();
        rules.secret = secret;
        rules.game = game.content().game_id();
        rules.min_password_chars = self.min_password_chars.0 as u16;
        rules.signups_per_hour = self.signups_per_hour.0;
        rules.seat_s = self.seat_timeout_s.0;
        rules.cosmetics = game.content().cosmetics.clone();
        rules.routes = setup.routes.clone();
        rules.web = if setup.has_hub { super::browsers::find_bundle(setup)? } else { None };
        rules.fleet = (!self.agones_fleet.is_empty()).then(|| self.fleet()).transpose()?;
        Ok(rules)
    }
}
