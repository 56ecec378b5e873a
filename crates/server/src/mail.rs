//! Carries a game's own messages, both ways.

use crate::Server;
use ravelin_net::{Notice, Peer, append, encode};
use ravelin_sim::{Mail, Parcel};

impl Server {
    pub(crate) fn receive_mail(&mut self, peer: Peer, parcel: &Parcel) {
        if let Some(session) = self.sessions.get_mut(&peer)
            && let Err(refusal) = self.realm.deliver(session.character, parcel)
        {
            append(&mut session.notices, &Notice::Refused(refusal));
        }
    }

    pub(crate) fn send_mail(&mut self) {
        for mail in self.realm.take_mail() {
            match mail {
                Mail::Message(None, Ok(parcel)) => {
                    self.tell_everyone(&encode(&Notice::Message(parcel)));
                }
                Mail::Message(Some(to), Ok(parcel)) => {
                    if let Some(session) = self.sessions.values_mut().find(|it| it.character == to)
                    {
                        append(&mut session.notices, &Notice::Message(parcel));
                    }
                }
                Mail::Message(_, Err(cause)) => tracing::error!("the message {cause}"),
                Mail::Announcement(text) => {
                    if let Err(cause) = self.announce(&text) {
                        tracing::error!("an announcement cannot be sent: {cause}");
                    }
                }
            }
        }
    }

    /// Puts encoded notices at the start of each client's next frame.
    pub(crate) fn tell_everyone(&mut self, notices: &[u8]) {
        if !notices.is_empty() {
            self.sessions.values_mut().for_each(|it| it.notices.extend_from_slice(notices));
        }
    }
}
