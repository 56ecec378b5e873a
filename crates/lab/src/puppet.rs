//! A scripted player. Its deeds go through the same tools, inputs and prediction as a window's keys.

use ravelin_client::{Intent, Session, Tools, View};
use ravelin_sim::building::{Build, Edit, Kind, Pattern, Repair, Spot, Swing};
use ravelin_sim::console::{SyntaxError, Words};
use ravelin_sim::glam::Vec2;
use ravelin_sim::movement::Controls;
use ravelin_sim::{Angle, Look, Refusal};
use std::collections::VecDeque;

/// One `as NAME ...` command.
#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Move(Option<Angle>, bool),
    Jump,
    Crouch(bool),
    Look(Look),
    BuildAt(Spot),
    Build(Kind),
    Edit(Spot, Pattern),
    Repair(Spot),
    Swing,
    Use,
}

impl Deed {
    pub fn read(verb: &str, words: &mut Words) -> Result<Self, SyntaxError> {
        Ok(match verb {
            "move" => {
                let way = Vec2::new(words.metres("DX")?, words.metres("DZ")?);
                Self::Move((way != Vec2::ZERO).then(|| Angle::towards(way)), words.flag("sprint"))
            }
            "jump" => Self::Jump,
            "crouch" => Self::Crouch(true),
            "stand" => Self::Crouch(false),
            "look" => {
                let yaw: f32 = words.within("YAW", -36_000.0..=36_000.0)?;
                let pitch: f32 = words.within("PITCH", -90.0..=90.0)?;
                Self::Look(Look::from_radians(yaw.to_radians(), pitch.to_radians()))
            }
            "build" if words.clone().rest().len() == 1 => Self::Build(words.kind()?),
            "build" => Self::BuildAt(words.spot()?),
            "edit" => Self::Edit(words.spot()?, words.parse("PATTERN")?),
            "repair" => Self::Repair(words.spot()?),
            "swing" => Self::Swing,
            "use" => Self::Use,
            _ => return Err(SyntaxError::new(format!("a player cannot {verb:?}"))),
        })
    }
}

#[derive(Default)]
pub(crate) struct Puppet {
    pub deeds: VecDeque<Deed>,
    controls: Controls,
    tools: Tools,
}

impl Puppet {
    /// Does what is queued, as far as the first deed that has to wait for a cooldown.
    pub fn steer(&mut self, session: &mut Session) -> Controls {
        self.controls.jump = false;
        while let Some(deed) = self.deeds.pop_front() {
            if self.perform(session, &deed) == Err(Refusal::TooSoon) {
                self.deeds.push_front(deed);
                break;
            }
        }
        self.tools.update(session, self.view(session));
        self.controls
    }

    fn view(&self, session: &Session) -> View {
        View { origin: session.body().eye(), look: self.controls.look }
    }

    fn perform(&mut self, session: &mut Session, deed: &Deed) -> Result<(), Refusal> {
        let view = self.view(session);
        let shapes = &session.game().content().shapes;
        match *deed {
            Deed::Move(heading, sprint) => {
                (self.controls.heading, self.controls.sprint) = (heading, sprint)
            }
            Deed::Jump => self.controls.jump = true,
            Deed::Crouch(crouch) => self.controls.crouch = crouch,
            Deed::Look(look) => self.controls.look = look,
            Deed::BuildAt(spot) => {
                let shape =
                    shapes.at(spot, Pattern::whole(spot.kind)).ok_or(Refusal::UnknownShape)?;
                session.act(&Build {
                    slot: spot.slot(),
                    shape,
                    material: self.tools.material(),
                })?;
            }
            // New tools each time, so that it stays with the first material.
            Deed::Build(kind) => Tools::default().build(session, kind, view)?,
            Deed::Edit(spot, pattern) => {
                let shape = shapes.pictured(spot, pattern).ok_or(Refusal::UnknownShape)?;
                session.act(&Edit { slot: spot.slot(), shape })?;
            }
            Deed::Repair(spot) => session.act(&Repair { slot: spot.slot() })?,
            Deed::Swing => session.act(&Swing { look: view.look })?,
            Deed::Use => self.tools.push(Intent::Use, view),
        }
        Ok(())
    }
}
