//! What a key asks of the tools.

use ravelin_sim::items::{Address, ItemPos, Move};
use ravelin_sim::movement::Hand;
use ravelin_sim::progress::VocationId;

/// Something that the player means by a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Intent {
    /// Takes a tool in hand.
    Hold(Hand),
    /// Takes the next thing on the hotbar in hand, or with -1 the one before. The pickaxe is first.
    Cycle(i8),
    /// Points out what is under the crosshair to the party.
    Ping,
    /// Presses or releases the main button: swing, build, or drag over tiles.
    Trigger(bool),
    /// The view has turned. It lets a drag follow the mouse between frames.
    Turned,
    /// Raises an event other than `fire`, such as `reload` or `aim`, for items to answer.
    Raise(&'static str),
    /// Takes the plan of a field work in hand, or of the next one.
    NextWork,
    /// Locks the character under the crosshair, or lets go of the one that is locked.
    Lock,
    /// Uses one of the vocation's powers, counted from 0.
    Power(u8),
    /// Makes an item.
    Craft(u16),
    /// Chooses a vocation.
    Choose(VocationId),
    /// Turns the ghost by a quarter.
    Rotate,
    /// Builds in the next material.
    NextMaterial,
    /// Starts an edit, or confirms the one under way.
    Edit,
    /// Puts the edit under way back to the whole piece.
    ResetEdit,
    /// Resets the piece under the crosshair, or the ghost, in one go.
    ResetPiece,
    /// Abandons the edit under way.
    CancelEdit,
    /// Takes, picks, opens or closes what is under the crosshair.
    Use,
    /// Closes the open chest.
    CloseChest,
    /// Picks up an item, such as the open chest.
    Take(ItemPos),
    /// Moves items between two slots.
    Move(Move),
    /// Sends a stack to its obvious place.
    Send(Address),
    /// Drops some of a stack.
    Drop(Address, u16),
    /// Drops one of what is in hand.
    DropHeld,
    /// Switches between using the item in hand and placing it.
    TogglePlacing,
    /// Repairs the piece under the crosshair.
    Repair,
    /// Removes all the player's pieces, where that is allowed.
    Clear,
    /// One of the map editor's own keys.
    Map(super::MapKey),
}
