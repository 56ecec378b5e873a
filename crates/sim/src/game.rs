//! A game is a value: content, abilities, hooks and commands under string ids.

mod ability;
mod action;
mod granted;
mod refusal;

pub use ability::{Ability, Actor, Attempt, Change, Plan};
pub use action::{AbilityId, Action, ActionId, Input, Verdict};
pub use granted::{Cue, Granted, ItemAbility};
pub use refusal::Refusal;

use crate::building::{Piece, Slot};
use crate::console::{Command, Order, SyntaxError, Words};
use crate::content::{Content, ContentError, ContentFile, ItemType};
use crate::random::mix_text;
use crate::{CharacterId, Realm};
use std::collections::BTreeMap;
use std::sync::Arc;

type Check = fn(&[u8], &Actor, &mut Plan) -> Result<(), Refusal>;
type Guard = Arc<dyn Fn(&Attempt) -> Result<(), Refusal> + Send + Sync>;
type Listener = Arc<dyn Fn(&mut Realm, &Happening) + Send + Sync>;

/// Something that the server has done, which a game can react to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Happening {
    /// A player's character entered the world.
    Joined(CharacterId),
    /// A character's action was carried out.
    Acted {
        /// Who acted.
        character: CharacterId,
        /// The ability's id.
        ability: &'static str,
        /// What that did to the world.
        changes: Vec<Change>,
    },
    /// A character took damage, perhaps 0.
    Hurt {
        /// Who.
        victim: CharacterId,
        /// The other character who did it.
        by: Option<CharacterId>,
        /// Dealt, whether or not they had that much left.
        damage: u16,
    },
    /// A character died.
    Died {
        /// Who.
        victim: CharacterId,
        /// The other character who did it.
        by: Option<CharacterId>,
    },
    /// A player reached a level.
    Levelled {
        /// Who.
        character: CharacterId,
        /// The new one.
        level: u8,
    },
    /// Pieces lost their way to the ground.
    Collapsed(Vec<(Slot, Piece)>),
    /// Debris or a work came down hard on something.
    Landed {
        /// What fell.
        prop: crate::props::PropId,
        /// Where it struck.
        point: glam::Vec3,
        /// The speed that it lost.
        speed_mps: f32,
        /// Its weight.
        mass_kg: f32,
    },
}

/// The rules of one game. The server, the client, the lab and the window each take one.
///
/// Start from [`sandbox`](crate::sandbox), which is made with these same calls.
#[derive(Clone)]
pub struct Game {
    content: Arc<Content>,
    abilities: Vec<(&'static str, Check)>,
    /// The event that each item ability answers.
    events: BTreeMap<&'static str, &'static str>,
    guards: Vec<Guard>,
    listeners: Vec<Listener>,
    commands: BTreeMap<&'static str, Command>,
}

impl Game {
    /// A game with content, in which characters can move and nothing else.
    pub fn new(files: Vec<ContentFile>) -> Result<Self, ContentError> {
        let content = Arc::new(Content::compile(files, None)?);
        let (abilities, events, guards, listeners, commands) = Default::default();
        Ok(Self { content, abilities, events, guards, listeners, commands })
    }

    /// Adds content files, which may override keys of earlier ones. Add the abilities that they
    /// name first.
    pub fn add_content(
        &mut self,
        files: impl IntoIterator<Item = ContentFile>,
    ) -> Result<&mut Self, ContentError> {
        self.set_content(self.content.files().iter().cloned().chain(files).collect())
    }

    /// Replaces all the content. After an error the game is unchanged.
    pub fn set_content(&mut self, files: Vec<ContentFile>) -> Result<&mut Self, ContentError> {
        let abilities: Vec<&str> = self.abilities.iter().map(|&(id, _)| id).collect();
        self.content = Arc::new(Content::compile(files, Some(&abilities))?);
        Ok(self)
    }

    /// Lets players use an ability. One with the same id is replaced.
    pub fn add_ability<A: Ability>(&mut self) -> &mut Self {
        let check: Check = |bytes, actor, plan| match postcard::take_from_bytes::<A>(bytes) {
            Ok((ability, [])) => ability.check(actor, plan),
            _ => Err(Refusal::Malformed),
        };
        match self.ability_id::<A>() {
            Some(id) => self.abilities[usize::from(id.0)].1 = check,
            None => self.abilities.push((A::ID, check)),
        }
        self
    }

    /// Lets items grant an ability.
    pub fn add_item_ability<A: ItemAbility>(&mut self) -> &mut Self {
        self.events.insert(A::ID, A::EVENT);
        self.add_ability::<Granted<A>>()
    }

    /// The action with which an item answers an event, if it does.
    pub fn answer(&self, event: &str, item: &ItemType, cue: Cue) -> Option<Action> {
        let id = item.abilities.iter().find(|id| self.events.get(id.as_str()) == Some(&event))?;
        let ability = AbilityId(self.abilities.iter().position(|(known, _)| known == id)? as u16);
        Some(Action { ability, request: postcard::to_stdvec(&cue).ok()?.into() })
    }

    /// Adds a rule that can refuse any action. It runs on the client too, which then shows the
    /// refusal at once, so it should depend on nothing but the attempt.
    pub fn add_guard(
        &mut self,
        guard: impl Fn(&Attempt) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        self.guards.push(Arc::new(guard));
        self
    }

    /// Adds a reaction, which the server runs at the end of the tick.
    pub fn add_listener(
        &mut self,
        listener: impl Fn(&mut Realm, &Happening) + Send + Sync + 'static,
    ) -> &mut Self {
        self.listeners.push(Arc::new(listener));
        self
    }

    /// Adds a command for the console and the lab. `read` turns its words into an [`Order`].
    pub fn add_command(
        &mut self,
        name: &'static str,
        usage: &'static str,
        read: impl Fn(&mut Words) -> Result<Order, SyntaxError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.commands.insert(name, Command { usage, read: Arc::new(read) });
        self
    }

    /// Its content.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Equal for games with the same abilities, which a client and its server must be.
    pub fn fingerprint(&self) -> u64 {
        self.abilities.iter().fold(0, |hash, (id, _)| mix_text(hash, id))
    }

    /// The number under which an ability travels, if the game has it.
    pub fn ability_id<A: Ability>(&self) -> Option<AbilityId> {
        let index = self.abilities.iter().position(|(id, _)| *id == A::ID)?;
        u16::try_from(index).ok().map(AbilityId)
    }

    /// Packs a use of an ability for an input.
    pub fn action<A: Ability>(&self, ability: &A) -> Result<Action, Refusal> {
        let id = self.ability_id::<A>().ok_or_else(|| Refusal::unknown("ability", A::ID))?;
        let bytes = postcard::to_stdvec(ability).ok().filter(|it| it.len() <= Action::MAX_BYTES);
        Ok(Action { ability: id, request: bytes.ok_or(Refusal::Malformed)?.into() })
    }

    /// Checks an action and lets the guards refuse it. Nothing changes until the plan is applied.
    pub fn plan(&self, actor: &Actor, action: &Action) -> Result<Plan, Refusal> {
        let found = self.abilities.get(usize::from(action.ability.0));
        let &(ability, check) = found.ok_or(Refusal::Malformed)?;
        if actor.body.dead {
            return Err(Refusal::Dead);
        }
        let mut plan = Plan::new((action.ability, ability), actor);
        check(&action.request, actor, &mut plan)?;
        let attempt = Attempt { ability, actor, changes: &plan.changes };
        self.guards.iter().try_for_each(|guard| guard(&attempt))?;
        // Last, so that this refusal means that waiting will help.
        if actor.body.is_ready(action.ability) { Ok(plan) } else { Err(Refusal::TooSoon) }
    }

    /// Reads one console line.
    pub fn read_command(&self, line: &str) -> Result<Order, SyntaxError> {
        let mut words = Words::new(line);
        let name = words.word("a command")?;
        let order = self.read_arguments(name, &mut words);
        let usage = self.commands.get(name).map(|it| it.usage);
        order.and_then(|order| words.end().map(|()| order)).map_err(|it| it.with_usage(name, usage))
    }

    /// Reads the words that follow a command's name.
    pub fn read_arguments(&self, name: &str, words: &mut Words) -> Result<Order, SyntaxError> {
        (self.commands.get(name).ok_or_else(|| SyntaxError::unknown(name))?.read)(words)
    }

    /// Each command's name and usage, in alphabetical order.
    pub fn commands(&self) -> impl Iterator<Item = (&'static str, &'static str)> + '_ {
        self.commands.iter().map(|(&name, command)| (name, command.usage))
    }

    pub(crate) fn notify(&self, realm: &mut Realm, happening: &Happening) {
        self.listeners.iter().for_each(|listener| listener(realm, happening));
    }
}
