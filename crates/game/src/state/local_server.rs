//! What the rest of the window knows of a server in this process.

use bevy_egui::egui::Ui;
use ravelin::Game;

/// A server in this process, which stops when this is dropped.
///
/// It is a trait so that only `hosting` names the server's types, and the rest builds without them.
pub(crate) trait LocalServer: Send + Sync {
    /// How many bots the player has asked for.
    fn bot_count(&self) -> u16;

    /// Text that no other world of this machine has, or none for a world that is not saved.
    fn identity(&self) -> &str;

    /// Stops its clock or starts that again, and returns whether it stands. One that others can
    /// join, or that has bots, never does.
    fn set_paused(&mut self, is_paused: bool) -> bool;

    /// Draws the menu's tab for bots.
    fn show_bots(&mut self, ui: &mut Ui);

    /// Draws the invite for friends, if other machines can reach the server.
    fn show_invite(&self, ui: &mut Ui);

    /// Gives the running world the content of `game`.
    #[cfg_attr(not(feature = "host"), expect(dead_code))]
    fn reload(&self, game: Game) -> Result<(), String>;
}
