//! `[ruin.ID]`: a group of props or a prefab, around a chest of loot.

use super::{PropKind, PropType};
use crate::content::{Fields, ItemId, ItemType, Loot};
use serde::Deserialize;

pub(crate) const MAX_RUIN_PROPS: usize = 32;

/// Nothing of a ruin is placed further from its middle, so that it stays on its bare plots.
const REACH_M: f32 = 9.0;
const PLACE_REACH_M: f32 = 15.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RuinProp {
    prop: String,
    #[serde(default)]
    pub at: [f32; 2],
    #[serde(default)]
    pub turn_deg: i16,
}

/// A group of props around a chest.
#[derive(Debug)]
pub(crate) struct Ruin {
    /// The stable id.
    pub id: String,
    pub weight: u8,
    /// Whether it is large, and so stands only on an island.
    pub is_place: bool,
    pub members: Vec<(PropKind, RuinProp)>,
    /// The id of a prefab that stands in place of any members. Only the server has prefabs.
    pub prefab: Option<String>,
    pub chest: Option<ItemId>,
    pub loot: Loot,
}

impl Ruin {
    pub(crate) const LIMIT: usize = 256;

    pub(crate) fn read(
        id: &str,
        fields: &mut Fields,
        props: &[PropType],
        items: &[ItemType],
    ) -> Self {
        let kind = |member: &RuinProp| props.iter().position(|known| known.id == member.prop);
        let is_place = fields.optional("is_place").unwrap_or(false);
        let reach_m = if is_place { PLACE_REACH_M } else { REACH_M };
        let check = |member: &RuinProp| match kind(member) {
            None => Some("there is no such prop"),
            Some(_) => (!member.at.iter().all(|at| at.abs() <= reach_m))
                .then_some("each number of `at` is from -9 to 9, or in a place from -15 to 15"),
        };
        let prefab: Option<String> = fields.optional("prefab");
        if prefab.is_some() && fields.has("props") {
            fields.fail("prefab", "a ruin takes either this or `props`");
        }
        let members = match prefab {
            Some(_) => fields.list_or("props", 0..=MAX_RUIN_PROPS, check, Vec::new()),
            None => fields.list("props", 1..=MAX_RUIN_PROPS, check),
        };
        let members = members.into_iter();
        let chest = ItemId::read(fields, "chest", items);
        Self {
            id: id.to_owned(),
            prefab,
            is_place,
            members: members
                .filter_map(|member| Some((PropKind(kind(&member)? as u16), member)))
                .collect(),
            weight: fields.number_or("weight", 0..=100, 1),
            chest,
            loot: Loot::read(fields, "loot", items),
        }
    }
}
