//! A whole Ravelin client with no window: bots, tests and the game all use this one.
//!
//! [`Client`] is a value that is fed messages and time, which a [`Connection`](crate::Connection)
//! does. Once it is in a world, its [`Session`] says what to show and takes what the player does.

#[doc(inline)]
pub use ravelin_client::{Client, CloseReason, News, Other, Session};

// For the window.
#[doc(hidden)]
pub use ravelin_client::{
    Form, Held, Hovered, Intent, MAX_CHAT_CHARS, MapEditor, MapKey, MapTool, MapTools, Outline,
    Preferences, SeenVehicle, Target, Tile, Tools, View,
};
