//! Tells a player what is in the container that they have open, and nobody else.

use ravelin_net::{Notice, append};
use ravelin_sim::items::Contents;
use ravelin_sim::things::ThingId;
use ravelin_sim::{CharacterId, InputNumber, Realm};

/// One player's view into a container.
#[derive(Default)]
pub(crate) struct ContainerView {
    /// What they have asked to open, or `None` to close, and the input that must run first.
    request: Option<(Option<ThingId>, InputNumber)>,
    /// What they were last told.
    told: Option<Contents>,
}

impl ContainerView {
    pub fn request(&mut self, container: Option<ThingId>, after: InputNumber) {
        self.request = Some((container, after));
    }

    /// A client forgets its container when the content changes.
    pub fn forget_content(&mut self) {
        self.told = None;
    }

    /// Whether they have asked to open or close one, and have had no answer.
    pub fn has_request(&self) -> bool {
        self.request.is_some()
    }

    /// Writes whatever has changed. It closes a container that they may no longer look into.
    pub fn write(
        &mut self,
        frame: &mut Vec<u8>,
        realm: &mut Realm,
        id: CharacterId,
        next_input: InputNumber,
    ) {
        if let Some((container, _)) = self.request.take_if(|(_, after)| *after < next_input) {
            realm.set_container(id, container);
            self.told = None;
            if container.is_none() {
                append(frame, &Notice::Container(None));
            }
        }
        let Some((pos, view)) = realm.look_into_container(id) else { return };
        if view.as_ref().ok() != self.told.as_ref() || view.is_err() {
            self.told = view.clone().ok();
            append(frame, &Notice::Container(Some((pos, view))));
        }
    }
}
