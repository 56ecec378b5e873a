//! Checks a map's objects against the content, and finds what a ruin is made of.

use crate::characters::MAX_LEVEL;
use crate::content::Content;
use crate::content::props::turn;
use crate::world::map::{Details, Object, ObjectKind, Stance};
use glam::Vec3;

impl Object {
    /// Says what the content lacks of it, or has no room for.
    pub(crate) fn check_against(&self, content: &Content) -> Result<(), String> {
        let (id, Details { count, level, holds, loot, .. }) = (&*self.id, &self.details);
        let lacks = |table: &str, id: &str| Err(format!("there is no {table} {id:?}"));
        match self.kind {
            ObjectKind::Den | ObjectKind::Character if content.monster_kind(id).is_none() => {
                return lacks("monster", id);
            }
            ObjectKind::Scenery if content.scenery().all(|kind| kind.id != id) => {
                return lacks("scenery", id);
            }
            ObjectKind::Prop if content.prop_kind(id).is_none() => return lacks("prop", id),
            _ => {}
        }
        let is_item = matches!(self.kind, ObjectKind::Placed | ObjectKind::Item);
        let held = holds.iter().map(|(id, count)| (&**id, *count));
        for (id, count) in is_item.then_some((id, (*count).max(1))).into_iter().chain(held) {
            let Some(item) = content.item_id(id) else { return lacks("item", id) };
            let limit = content[item].stack_limit;
            if !(1..=limit).contains(&count) {
                return Err(format!("a stack of {id:?} is from 1 to {limit}"));
            }
        }
        let slots = usize::from(self.storage(content));
        match loot {
            Some(loot) if content.loot_table(loot).is_none() => lacks("loot table or ruin", loot),
            _ if holds.len() + usize::from(loot.is_some()) > slots => {
                Err(format!("{id:?} has {slots} slots"))
            }
            _ if *level > MAX_LEVEL => Err(format!("a level is at most {MAX_LEVEL}")),
            _ => Ok(()),
        }
    }
}

#[doc(hidden)]
impl Content {
    /// The ids of the ruins that are made of props.
    pub fn ruin_ids(&self) -> impl Iterator<Item = &str> {
        self.ruins().filter(|ruin| ruin.prefab.is_none()).map(|ruin| ruin.id.as_str())
    }

    /// A ruin's props and its chest, around a stance.
    pub fn ruin_objects(&self, id: &str, middle: Stance) -> Option<Vec<Object>> {
        let ruin = self.ruins().find(|ruin| ruin.id == id)?;
        let stance = |[x, z]: [f32; 2], turn_deg: i16| {
            let point = middle.level() + turn(middle.yaw()) * Vec3::new(x, 0.0, z);
            let turn_deg = f32::from(middle.turn_deg) + f32::from(turn_deg);
            Stance { y_cm: middle.y_cm, ..Stance::new(point, false, turn_deg) }
        };
        let mut objects = Vec::new();
        for (kind, member) in &ruin.members {
            let stance = stance(member.at, member.turn_deg);
            objects.push(Object::new(ObjectKind::Prop, &self[*kind].id, stance));
        }
        if let Some(item) = ruin.chest {
            let mut chest = Object::new(ObjectKind::Placed, &self[item].id, middle);
            chest.details.loot = (self[item].storage > 0).then(|| id.into());
            objects.push(chest);
        }
        Some(objects)
    }
}
