//! Vehicles, as this player sees and uses them.

use super::Session;
use crate::SeenVehicle;
use ravelin_sim::glam::Vec3;
use ravelin_sim::movement::{Drive, Ride};
use ravelin_sim::props::PropKind;
use ravelin_sim::vehicles::{Alight, Board};
use ravelin_sim::{CharacterId, Refusal};

impl Session {
    /// The vehicle that the player drives, where it is drawn.
    #[doc(hidden)]
    pub fn own_vehicle(&self) -> Option<SeenVehicle> {
        let Drive { kind, yaw, turret, .. } = self.body().drive()?;
        Some(SeenVehicle { kind, position: self.drawn_position(), yaw, turret })
    }

    /// Every vehicle in view that is being driven, with its driver.
    #[doc(hidden)]
    pub fn vehicles(&self) -> impl Iterator<Item = (CharacterId, SeenVehicle)> {
        let others = self.others().filter_map(|other| Some((other.id, other.vehicle?)));
        others.chain(self.own_vehicle().map(|vehicle| (self.character(), vehicle)))
    }

    /// The nearest vehicle that is within reach, as the request to get in and its type.
    #[doc(hidden)]
    pub fn boardable(&self) -> Option<(Board, PropKind)> {
        let (content, feet) = (self.game.content(), self.body().position);
        if self.body().vehicle().is_some() {
            return None;
        }
        let mut near: Vec<(f32, Board, PropKind)> = Vec::new();
        self.scene().props_near(feet - Board::REACH_M, feet + Board::REACH_M, |placed| {
            if content.vehicle(placed.prop.kind).is_some() {
                let distance_m = feet.clamp(placed.bounds[0], placed.bounds[1]).distance(feet);
                near.push((distance_m, Board::Parked(placed.id), placed.prop.kind));
            }
        });
        for other in self.others() {
            if let Some(seen) = other.vehicle
                && content.vehicle(seen.kind).is_some_and(|vehicle| vehicle.seats.len() > 1)
            {
                // From its middle, less about half its width.
                near.push((seen.position.distance(feet) - 1.0, Board::Beside(other.id), seen.kind));
            }
        }
        let nearest = near.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        nearest
            .filter(|&(distance_m, ..)| distance_m <= Board::REACH_M)
            .map(|(_, board, kind)| (board, kind))
    }

    /// Gets out of the player's vehicle, or into the nearest. `None` if there is neither.
    pub fn board_or_alight(&mut self) -> Option<Result<(), Refusal>> {
        if self.body().vehicle().is_some() {
            return Some(self.act(&Alight));
        }
        let (board, _) = self.boardable()?;
        // One that the player has only just parked has no id yet.
        if board == Board::Parked(ravelin_sim::props::PropId::PREDICTED) {
            return Some(Err(Refusal::TooSoon));
        }
        Some(self.act(&board))
    }

    /// Where a passenger's seat is drawn. Their driver decides where they go, so they cannot predict it.
    pub(super) fn drawn_seat(&self) -> Option<Vec3> {
        let Some(Ride::Seated { driver, seat, .. }) = self.body().ride else { return None };
        let seen = self.other(driver)?.vehicle?;
        Some(self.game.content().vehicle(seen.kind)?.seat(seat, seen.position, seen.yaw))
    }
}
