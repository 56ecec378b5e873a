//! Starts a server, and joins it.

use super::bots::Bots;
use super::options::HostOptions;
use super::server::{OwnServer, WorldKind};
use super::worlds;
use crate::base::Failure;
use crate::state::{JoinMethod, Net};
use crate::title::{GameCard, Launcher, MapChoice, Start, WorldChoice};
use bevy::tasks::block_on;
use ravelin::games::{self, BuiltIn};
use ravelin::hub::api::Wear;
use ravelin::sim::Name;
use ravelin::{Game, Host, Link, Service, Settings, Setup};
use std::path::PathBuf;

/// Starts servers as the command line says.
pub(super) struct ServerLauncher {
    pub flags: HostOptions,
    pub simulated_link: Link,
}

impl ServerLauncher {
    fn first_world(&self, game: &Game) -> Result<PathBuf, Failure> {
        Ok(self.flags.data.clone().map_or_else(|| ravelin::usual_data_dir(game, "world"), Ok)?)
    }

    fn join(
        &self,
        game: Game,
        method: JoinMethod,
        world: WorldKind,
        identity: String,
        is_private: bool,
    ) -> Result<Net, Failure> {
        let mut net = block_on(Net::join(game.clone(), self.simulated_link, method))?;
        let player = net.session().player();
        world.host().with(move |server| server.set_host(player))?;
        let bots = Bots::start(world.troop(game), self.flags.bots, self.flags.bot_skill);
        net.local_server =
            Some(Box::new(OwnServer { bots, world, identity, is_private, is_paused: false }));
        Ok(net)
    }
}

/// Parks the game's vehicles in a row, north of where players start.
fn park_one_of_each(host: &Host, game: &Game) -> Result<(), Failure> {
    let vehicles = game.content().props().filter(|(_, prop)| prop.vehicle.is_some());
    let ids = Vec::from_iter(vehicles.map(|(_, prop)| &prop.id));
    for (index, id) in ids.iter().enumerate() {
        let x = (index as f32 - (ids.len() - 1) as f32 / 2.0) * 7.0;
        host.command(&format!("vehicle {id} {x} -20"))?.map_err(|refusal| refusal.to_string())?;
    }
    Ok(())
}

impl Launcher for ServerLauncher {
    fn start(&self) -> Start {
        if self.flags.practice {
            Start::Practice
        } else if let Some(dir) = &self.flags.edit {
            Start::Editor(dir.clone())
        } else if self.flags.play {
            Start::SavedWorld
        } else {
            Start::TitleScreen
        }
    }

    fn listen_flag(&self) -> Option<String> {
        self.flags.listen.clone()
    }

    fn games(&self, game: &Game) -> Vec<GameCard> {
        let sandbox = ravelin::sandbox();
        let is_plain = game.name() == sandbox.name()
            && game.fingerprint() == sandbox.fingerprint()
            && game.content().fingerprint() == sandbox.content().fingerprint();
        let card =
            |&BuiltIn { id, name, summary, picture, .. }| GameCard { id, name, summary, picture };
        games::ALL.iter().filter(|_| is_plain).map(card).collect()
    }

    fn usual_map_dir(&self, game: &Game) -> String {
        let dir = ravelin::usual_data_dir(game, "maps").unwrap_or_default();
        dir.join("my-map").display().to_string()
    }

    fn list_worlds(&self, game: &Game) -> Result<Vec<String>, Failure> {
        worlds::list(&self.first_world(game)?)
    }

    fn delete_world(&self, game: &Game, name: &str) -> Result<(), Failure> {
        if name.is_empty() && self.flags.data.is_some() {
            return Err(
                "That folder was named with --data and may hold other files, so it is left to you"
                    .into(),
            );
        }
        worlds::delete(&self.first_world(game)?, name)
    }

    fn open_saved_world(
        &self,
        game: Game,
        name: Name,
        listen: Option<&str>,
        world: WorldChoice,
        map: Option<MapChoice>,
    ) -> Result<Net, Failure> {
        let game = match world.game {
            Some(id) => games::find(id)?.add_to(game)?,
            None => game,
        };
        let data = match (world.game, &self.flags.data) {
            (Some(id), Some(first)) => worlds::of_game(first, id),
            _ => worlds::folder(
                &self.first_world(&game)?,
                if map.is_some() { "" } else { &world.name },
            ),
        };
        let identity = if map.is_some() { String::new() } else { data.display().to_string() };
        // An editor's server has work to do behind the menu.
        let is_private = listen.is_none() && map.is_none();
        let mut setup = Setup::new(data);
        if let Some(address) = listen {
            setup.listen = ravelin::resolve(address)?;
        }
        setup.seed = map.as_ref().and_then(|map| map.seed).or(world.seed).or(self.flags.seed);
        setup.edit = map.map(|map| map.dir);
        setup.terrain = self.flags.terrain.clone();
        let service = Service::start(game.clone(), &setup)?;
        println!("listening on {}", service.host().address());
        if listen.is_some() {
            if service.serves_browsers() {
                println!("link for browsers: {}", service.invite().link());
            }
            println!("invite: {}", service.invite());
        }
        let mut login = service.own_login(&name)?;
        // The game may have changed since it was chosen.
        if game.content().cosmetics.iter().any(|known| known.id == world.jacket && known.is_free())
        {
            block_on(login.request(&Wear { cosmetic: world.jacket }))?;
        }
        let method = JoinMethod::with_account(login, service.world().to_owned());
        self.join(game, method, WorldKind::Saved(Box::new(service)), identity, is_private)
    }

    fn open_practice(&self, game: Game, name: Name) -> Result<Net, Failure> {
        let game = ravelin::practice(game)?;
        let mut settings = Settings::flat(self.flags.seed.unwrap_or(1));
        if let Some(terrain) = &self.flags.terrain {
            settings.relief = Some(terrain.read()?.into());
        }
        let address = ravelin::resolve(self.flags.listen.as_deref().unwrap_or("127.0.0.1:0"))?;
        let host = Host::start(game.clone(), settings, address)?;
        println!("listening on {}", host.address());
        park_one_of_each(&host, &game)?;
        let method = JoinMethod::Guest { name, server: host.local_address() };
        self.join(
            game,
            method,
            WorldKind::Practice(host),
            String::new(),
            self.flags.listen.is_none(),
        )
    }
}
