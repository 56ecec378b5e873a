//! A client that is in a world.

mod acting;
mod assets;
mod chat;
mod combat;
mod container;
mod editor;
mod progress;
mod receive;
mod riding;
mod screens;
mod state;

pub use editor::MapEditor;

use crate::News;
use crate::clock::InputClock;
use crate::downloads::Downloads;
use crate::flights::Flights;
use crate::others::{Other, Others};
use crate::prediction::Prediction;
use crate::replica::Replica;
use ravelin_net::{Ally, Channel, Malformed, Welcome, encode};
use ravelin_sim::glam::Vec3;
use ravelin_sim::movement::{Body, Controls, Watch};
use ravelin_sim::things::ThingId;
use ravelin_sim::world::{ChunkPos, Overlay};
use ravelin_sim::{Action, CharacterId, Game, Inventory, OwnStates, PlayerId, Scene, Tick};
use rustc_hash::{FxHashMap, FxHashSet};
use web_time::Instant;

/// Play starts once the world is there for this far around the character.
const FOOTHOLD_M: f32 = 6.0;

/// Running totals since joining.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Counts {
    /// Times that the server moved the predicted position by over a centimetre.
    pub corrections: u64,
    /// Times that a chunk's checksum differed from the server's.
    pub mismatches: u64,
    /// Updates received, which are the server's datagrams.
    pub snapshots: u64,
    /// Actions made.
    pub actions: u64,
    /// Shots fired.
    pub shots: u64,
    /// Hits on characters that the server confirmed.
    pub hits: u64,
    /// Inputs made.
    pub inputs: u64,
    /// Pieces built, as far as the client could tell.
    pub built: u64,
}

/// The world as one player sees it: what the server has confirmed, plus their own open actions.
#[doc(alias("prediction", "reconciliation"))]
pub struct Session {
    game: Game,
    character: CharacterId,
    view_rings: u8,
    replica: Replica,
    prediction: Prediction,
    others: Others,
    party: Vec<Ally>,
    jackets: FxHashMap<CharacterId, [u8; 3]>,
    others_state: FxHashMap<CharacterId, OwnStates>,
    flights: Flights,
    display: screens::Display,
    downloads: Downloads,
    editor: MapEditor,
    /// The action that began the channel under way.
    channelled: Option<Action>,
    /// The container that the player has asked to have open.
    wanted_container: Option<ThingId>,
    /// The containers that were empty when the player last looked.
    emptied: FxHashSet<ThingId>,
    remains_at_login: Option<Vec3>,
    /// Starts when the ground has arrived.
    clock: Option<InputClock>,
    now: Instant,
    counts: Counts,
    /// The counts when inputs were last sent.
    counts_when_sent: Counts,
}

impl Session {
    pub(crate) fn new(
        mut game: Game,
        welcome: Welcome,
        now: Instant,
        keeps_news: bool,
    ) -> Result<Self, Malformed> {
        if let Some(files) = &welcome.content {
            game.set_content(files.unpack()?).map_err(|_| Malformed)?;
        }
        Ok(Self {
            character: welcome.character,
            view_rings: welcome.view_rings,
            replica: Replica::new(&game, &welcome, keeps_news),
            others: Others::new(now, welcome.own.tick),
            prediction: Prediction::new(&game, welcome.player, receive::plausible(welcome.own)?)
                .looking(welcome.look),
            game,
            party: Vec::new(),
            counts_when_sent: Counts::default(),
            jackets: Default::default(),
            others_state: Default::default(),
            flights: Flights::default(),
            channelled: None,
            display: Default::default(),
            downloads: Downloads::default(),
            editor: MapEditor::default(),
            wanted_container: None,
            emptied: FxHashSet::default(),
            remains_at_login: welcome.remains.map(|point| point.as_vec3()),
            clock: None,
            now,
            counts: Counts::default(),
        })
    }

    /// The game, with the server's content.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The world with this player's predictions on top.
    pub fn scene(&self) -> Scene<'_> {
        self.prediction.scene(&self.replica.world)
    }

    /// What this player's open actions add to the confirmed world.
    #[doc(hidden)]
    pub fn overlay(&self) -> &Overlay {
        &self.prediction.overlay
    }

    /// This player's character.
    pub fn character(&self) -> CharacterId {
        self.character
    }

    /// This player.
    pub fn player(&self) -> PlayerId {
        self.prediction.player
    }

    /// The predicted body.
    pub fn body(&self) -> &Body {
        &self.prediction.body
    }

    /// The controls of the latest input.
    pub fn controls(&self) -> Controls {
        self.prediction.controls
    }

    /// The predicted inventory.
    pub fn inventory(&self) -> &Inventory {
        &self.prediction.inventory
    }

    /// The character's health.
    pub fn health(&self) -> u16 {
        self.prediction.health
    }

    /// Where to draw the feet now: between ticks, and easing out of any correction.
    pub fn drawn_position(&self) -> Vec3 {
        self.prediction.drawn_position(self.clock.as_ref().map_or(1.0, InputClock::fraction))
    }

    /// The item in hand, with its slot.
    pub fn held(&self) -> Option<(ravelin_sim::SlotIndex, ravelin_sim::Stack)> {
        self.body().hand.stack(self.inventory())
    }

    /// Every player in the world, this one too, in no particular order.
    pub fn players(&self) -> impl Iterator<Item = (CharacterId, &ravelin_sim::Name)> {
        self.others.players()
    }

    /// The other characters in view, where they are drawn now.
    pub fn others(&self) -> impl Iterator<Item = Other<'_>> {
        let own = self.own_vehicle().map(|vehicle| (self.character(), vehicle));
        self.others.at(self.now).map(move |other| other.seated(self.game.content(), own))
    }

    /// One of [`Self::others`], looked up by its id without visiting the rest.
    pub fn other(&self, id: CharacterId) -> Option<Other<'_>> {
        let own = self.own_vehicle().map(|vehicle| (self.character(), vehicle));
        Some(self.others.one_at(id, self.now)?.seated(self.game.content(), own))
    }

    /// Where the character's things lay as it came in, if it had died and left any.
    #[doc(hidden)]
    pub fn remains_at_login(&self) -> Option<Vec3> {
        self.remains_at_login
    }

    /// The rest of this player's party.
    #[doc(hidden)]
    pub fn party(&self) -> &[Ally] {
        &self.party
    }

    /// The server's tick when the next input runs there.
    pub fn tick(&self) -> Tick {
        self.prediction.tick()
    }

    /// The newest of the server's ticks that has been heard of.
    #[doc(hidden)]
    pub fn confirmed_tick(&self) -> Tick {
        self.prediction.base_tick()
    }

    /// How many rings of chunks the server sends.
    #[doc(hidden)]
    pub fn view_rings(&self) -> u8 {
        self.view_rings
    }

    /// Whether the ground has arrived, so that the player can move.
    pub fn is_playing(&self) -> bool {
        self.clock.is_some()
    }

    /// How much of the ground around the character has arrived, from 0 to 1.
    #[doc(hidden)]
    pub fn loaded(&self) -> f32 {
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
        let under =
            |(x, z)| ChunkPos::of_point(self.body().position + Vec3::new(x, 0.0, z) * FOOTHOLD_M);
        corners.map(|corner| self.replica.progress(under(corner))).iter().sum::<f32>() / 4.0
    }

    /// Its running totals.
    #[doc(hidden)]
    pub fn counts(&self) -> Counts {
        let (corrections, mismatches) = (self.prediction.corrections, self.replica.mismatches);
        Counts { corrections, mismatches, built: self.prediction.pieces_built, ..self.counts }
    }

    /// Takes what has happened since the last call, if the client keeps news.
    pub fn take_news(&mut self) -> Vec<News> {
        self.replica.news.take()
    }

    /// Adds to its news, as when the player's own side refuses something.
    #[doc(hidden)]
    pub fn tell(&mut self, news: News) {
        self.replica.news.push(news);
    }

    /// One frame: reconciles with what has arrived, and then makes and sends the inputs that are due.
    pub(crate) fn advance(
        &mut self,
        now: Instant,
        mut steer: impl FnMut(&mut Self) -> Controls,
        mut send: impl FnMut(Channel, Vec<u8>),
    ) {
        let elapsed = now.duration_since(std::mem::replace(&mut self.now, now));
        self.others.ease(elapsed);
        self.prediction.settle(&self.game, &self.replica, elapsed);
        if let Some(position) = self.drawn_seat().or_else(|| self.watched_position()) {
            self.prediction.body.position = position;
        }
        self.fly_projectiles(elapsed);
        for request in self.replica.requests.drain(..) {
            send(Channel::Events, encode(&request));
        }
        if self.clock.is_none() && self.loaded() == 1.0 {
            self.clock = Some(InputClock::new(now));
        }
        let Some(clock) = &mut self.clock else { return };
        let due = clock.advance(now);
        // The server's state already includes those of the late inputs that it has overtaken.
        let overtaken = std::mem::take(&mut self.prediction.overtaken);
        for _ in overtaken..due.late {
            self.prediction.step(&self.replica.world, self.prediction.controls.neutral());
        }
        for _ in 0..due.timely {
            self.complete_channel();
            let controls = steer(self);
            self.prediction.step(&self.replica.world, controls);
            self.counts.inputs += 1;
        }
        if due.timely > 0 && !self.waits_for_a_pair() {
            self.counts_when_sent = self.counts;
            send(Channel::Datagram, self.prediction.unacknowledged());
            // With the inputs, so that however fast the frames are, requests stay within the rate limit.
            if let Some(request) = self.downloads.next_request() {
                send(Channel::Events, encode(&request));
            }
        }
    }

    /// Where the character that the player watches is drawn.
    fn watched_position(&self) -> Option<Vec3> {
        let Some(Watch::Character(id)) = self.body().watching() else { return None };
        self.other(id).map(|other| other.position)
    }

    /// Whether the only unsent input is held back to share the next one's packet. One with an
    /// action never is.
    fn waits_for_a_pair(&self) -> bool {
        let unsent_inputs = self.counts.inputs - self.counts_when_sent.inputs;
        let has_acted = self.counts.actions > self.counts_when_sent.actions;
        self.clock.as_ref().is_some_and(|clock| clock.pairs_inputs)
            && unsent_inputs == 1
            && !has_acted
    }
}
