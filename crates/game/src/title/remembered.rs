//! What the title screen remembers: each server's certificate, and what was last typed. No password.

use crate::config::{read_toml, write_toml};
use ravelin::hub::Invite;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Remembered {
    /// The character in this machine's own world.
    pub own_name: String,
    pub jacket: String,
    /// Which of this machine's worlds Play opens. The first one's name is empty.
    pub world: String,
    pub address: String,
    pub name: String,
    /// The folder of the map that was last edited.
    pub map_dir: String,
    /// For each address, an invite with no secret.
    servers: BTreeMap<String, String>,
    #[serde(skip)]
    path: PathBuf,
}

impl Default for Remembered {
    fn default() -> Self {
        let (jacket, world, address, name, map_dir, servers, path) = Default::default();
        Self { own_name: "player".to_owned(), jacket, world, address, name, map_dir, servers, path }
    }
}

impl Remembered {
    pub fn load(path: PathBuf) -> Result<Self, String> {
        read_toml(&path).map(|remembered| Self { path, ..remembered })
    }

    pub fn save(&self) -> Result<(), String> {
        write_toml(&self.path, self)
    }

    /// Gives a bare address the fingerprint that is remembered for it.
    pub fn complete(&self, mut invite: Invite) -> Invite {
        let remembered =
            || self.servers.get(&invite.address())?.parse::<Invite>().ok()?.fingerprint;
        invite.fingerprint = invite.fingerprint.or_else(remembered);
        invite
    }

    pub fn knows(&self, invite: &Invite) -> bool {
        self.servers.contains_key(&invite.address())
    }

    pub fn remember(&mut self, mut invite: Invite) {
        invite.secret.clear();
        self.address = invite.address();
        self.servers.insert(invite.address(), invite.to_string());
    }
}
