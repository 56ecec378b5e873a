//! The console's commands for the engine's mechanics.

mod building;
mod characters;
mod craters;
mod day;
mod effects;
mod fill;
mod items;
mod monsters;
mod props;
mod scatter;
mod watching;

use crate::realm::Game;

impl Game {
    /// Adds the commands that place, give, spawn, hurt and dig, such as `place` and `teleport`.
    /// The sandbox has them already.
    pub fn add_standard_commands(&mut self) -> &mut Self {
        building::register(self);
        characters::register(self);
        craters::register(self);
        day::register(self);
        effects::register(self);
        items::register(self);
        monsters::register(self);
        props::register(self);
        watching::register(self);
        self
    }
}
