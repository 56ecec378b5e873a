//! What each button of the title screen does. Each runs off the window's thread.

use super::profile::ProfileScreen;
use super::{GameCard, ListedServer, MapChoice, Outcome, Screen, ServerList, Title, WorldChoice};
use crate::base::{Failure, Task, platform};
use crate::state::{JoinMethod, Net};
use ravelin::hub::api::{
    Describe, ListServers, Listing, LogIn, QuickPlay, Servers, ShowLeaders, ShowParty, ShowProfile,
    SignUp, Wear,
};
use ravelin::hub::{HubClient, HubError, Invite};
use ravelin::sim::Name;
use ravelin::{Game, Link};

/// Servers beyond this many are listed with no ping.
const MOST_PINGS: usize = 64;

/// Which of a hub's servers to enter.
pub(super) enum Destination {
    Server(String),
    /// The one that the hub picks, for a game's id or else for its own.
    QuickPlay(Option<String>),
}

impl Title {
    /// Enters this machine's own world or a map's editor, which others can join if it listens anywhere.
    pub(super) fn play(&mut self, listen: Option<String>, map: Option<MapChoice>) {
        let (seed, jacket) = (self.new_seed.take(), self.remembered.jacket.clone());
        let world = WorldChoice { game: None, name: self.remembered.world.clone(), seed, jacket };
        self.open(world, listen, map);
    }

    /// Enters this machine's world of a built-in game.
    pub(super) fn play_game(&mut self, card: GameCard, listen: Option<String>) {
        let jacket = self.remembered.jacket.clone();
        let world = WorldChoice { game: Some(card.id), name: String::new(), seed: None, jacket };
        self.open(world, listen, None);
    }

    fn open(&mut self, world: WorldChoice, listen: Option<String>, map: Option<MapChoice>) {
        let Some(launcher) = self.launcher.clone() else { return };
        let game = self.game.clone();
        let name = self.own_name.trim().parse::<Name>();
        if let Ok(name) = &name {
            self.remembered.own_name = name.to_string();
        }
        let doing = if map.is_some() { "Opening the map…" } else { "Opening your world…" };
        self.start(doing, async move || {
            let net = launcher.open_saved_world(
                game,
                name?,
                listen.as_deref().map(str::trim),
                world,
                map,
            )?;
            Ok(Outcome::Enter(net.into()))
        });
    }

    pub(super) fn practise(&mut self) {
        let Some(launcher) = self.launcher.clone() else { return };
        let game = self.game.clone();
        let name = self.own_name.trim().parse::<Name>();
        self.start("Opening the practice ground…", async move || {
            Ok(Outcome::Enter(launcher.open_practice(game, name?)?.into()))
        });
    }

    pub(super) fn find_hub(&mut self) {
        let invite = self
            .remembered
            .address
            .parse::<Invite>()
            .map(|invite| self.remembered.complete(invite));
        self.is_new_server = invite.as_ref().is_ok_and(|invite| !self.remembered.knows(invite));
        self.start("Calling the server…", async move || describe(HubClient::new(invite?)).await);
    }

    pub(super) fn trust(&mut self, hub: HubClient) {
        self.remembered.remember(hub.invite.clone());
        self.start("Calling the server…", async move || describe(hub).await);
    }

    pub(super) fn log_in(&mut self, mut hub: HubClient, signs_up: bool) {
        self.remembered.remember(hub.invite.clone());
        let name = self.remembered.name.clone();
        let password = self.password.clone();
        self.start("Logging in…", async move || {
            if signs_up {
                hub.begin(&SignUp { name, password, secret: hub.invite.secret.clone() }).await?;
            } else {
                hub.begin(&LogIn { name, password }).await?;
            }
            list(hub).await
        });
    }

    pub(super) fn refresh(&mut self, hub: HubClient) {
        self.start("Looking for servers…", async move || list(hub).await);
    }

    /// Shows the profile with the leaders in one statistic. It first puts on the cosmetic in `wear`.
    pub(super) fn open_profile(
        &mut self,
        mut hub: HubClient,
        statistic: String,
        wear: Option<String>,
    ) {
        self.start("Calling the server…", async move || {
            let profile = match wear {
                Some(cosmetic) => hub.request(&Wear { cosmetic }).await,
                None => hub.request(&ShowProfile {}).await,
            }?;
            let leaders = hub.request(&ShowLeaders { statistic: statistic.clone() }).await?.leaders;
            Ok(Outcome::Show(
                Screen::Profile(ProfileScreen { hub, profile, statistic, leaders }.into()).into(),
            ))
        });
    }

    pub(super) fn join(&mut self, hub: HubClient, server: Destination) {
        let (game, link) = (self.game.clone(), self.simulated_link);
        self.start("Joining…", async move || enter(game, link, hub, server).await);
    }

    /// Enters whichever server the page's hub picks.
    #[cfg(target_family = "wasm")]
    pub fn play_from_page(&mut self) {
        let (game, link) = (self.game.clone(), self.simulated_link);
        self.start("Joining…", async move || {
            enter(game, link, platform::log_in().await?, Destination::QuickPlay(None)).await
        });
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn list_from_page(&mut self) {
        self.start("Looking for servers…", async || list(platform::log_in().await?).await);
    }

    fn start(
        &mut self,
        doing: &'static str,
        work: impl AsyncFnOnce() -> Result<Outcome, Failure> + Send + 'static,
    ) {
        self.remembered.save().unwrap_or_else(|cause| platform::complain(&cause));
        self.task = Some(Task::start(work));
        self.doing = doing;
        self.notice = None;
    }
}

async fn enter(
    game: Game,
    link: Link,
    mut hub: HubClient,
    server: Destination,
) -> Result<Outcome, Failure> {
    let server = match server {
        Destination::Server(name) => name,
        Destination::QuickPlay(game) => {
            hub.request(&QuickPlay { game, ..QuickPlay::default() }).await?.server
        }
    };
    let net = Net::join(game, link, JoinMethod::with_account(hub, server)).await?;
    Ok(Outcome::Enter(net.into()))
}

async fn describe(mut hub: HubClient) -> Result<Outcome, Failure> {
    let screen = match hub.request(&Describe {}).await {
        Err(HubError::Unknown(fingerprint)) => {
            hub.invite.fingerprint = Some(fingerprint);
            Screen::Trust(hub)
        }
        described => Screen::Account(hub, described?),
    };
    Ok(Outcome::Show(screen.into()))
}

async fn list(mut hub: HubClient) -> Result<Outcome, Failure> {
    let Servers { servers, games, .. } = hub.request(&ListServers {}).await?;
    let party = hub.request(&ShowParty {}).await?.members;
    let party = party.into_iter().map(|member| member.name).collect();
    let address = |server: &Listing| (!server.stopped).then(|| hub.locate(&server.address));
    let pings = platform::ping_all(servers.iter().take(MOST_PINGS).map(address).collect());
    let pings = pings.into_iter().chain(std::iter::repeat(None));
    let servers = servers
        .into_iter()
        .zip(pings)
        .map(|(listing, ping)| ListedServer { listing, ping })
        .collect();
    Ok(Outcome::Show(Screen::Servers(ServerList { hub, servers, games, party }).into()))
}
