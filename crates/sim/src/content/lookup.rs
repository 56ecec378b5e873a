//! Finding a table by its string id or by its number.

use super::{Content, ItemId, ItemType, Model, ModelId};
use crate::building::{Material, MaterialId, Shape, ShapeId};
use crate::monsters::{MonsterKind, MonsterType};
use crate::progress::{Power, PowerId, Recipe, Vocation, VocationId};
use crate::props::{PropKind, PropType, Ruin};
use crate::scenery::SceneryType;
use crate::weapons::{ProjectileKind, ProjectileType, Weapon};
use std::ops::Index;

impl Content {
    /// The item with a string id.
    pub fn item_id(&self, id: &str) -> Option<ItemId> {
        self.item_types().find(|(_, item)| item.id == id).map(|(id, _)| id)
    }

    /// The item under a number that has not been checked yet.
    #[doc(hidden)]
    pub fn item(&self, id: ItemId) -> Option<&ItemType> {
        self.item_types.get(usize::from(id.0))
    }

    /// Every type of item, in the order of the files.
    pub fn item_types(&self) -> impl Iterator<Item = (ItemId, &ItemType)> {
        (0..=u16::MAX).map(ItemId).zip(&self.item_types)
    }

    /// How an item shoots, if it does.
    #[doc(hidden)]
    pub fn weapon(&self, item: ItemId) -> Option<&Weapon> {
        self.weapons.iter().find(|weapon| weapon.item == item)
    }

    /// The projectile under a number that has not been checked yet.
    #[doc(hidden)]
    pub fn projectile(&self, kind: ProjectileKind) -> Option<&ProjectileType> {
        self.projectiles.get(usize::from(kind.0))
    }

    /// Every type of projectile, in the order of the files.
    #[doc(hidden)]
    pub fn projectiles(&self) -> impl Iterator<Item = &ProjectileType> {
        self.projectiles.iter()
    }

    /// Every type of scenery, in the order of the files.
    #[doc(hidden)]
    pub fn scenery(&self) -> impl Iterator<Item = &SceneryType> {
        self.scenery.iter()
    }

    /// The prop or the work with a string id.
    pub fn prop_kind(&self, id: &str) -> Option<PropKind> {
        self.props().find(|(_, prop)| prop.id == id).map(|(kind, _)| kind)
    }

    /// The prop or the work under a number that has not been checked yet.
    #[doc(hidden)]
    pub fn prop(&self, kind: PropKind) -> Option<&PropType> {
        self.props.get(usize::from(kind.0))
    }

    /// Every type of prop and then of work, in the order of the files.
    #[doc(hidden)]
    pub fn props(&self) -> impl Iterator<Item = (PropKind, &PropType)> {
        (0..=u16::MAX).map(PropKind).zip(&self.props)
    }

    /// Works out how every prop comes apart, so that no tick has to.
    #[doc(hidden)]
    pub fn prepare(&self) {
        self.props.iter().filter_map(PropType::fracture).for_each(|it| _ = it.links());
    }

    pub(crate) fn ruins(&self) -> impl Iterator<Item = &Ruin> {
        self.ruins.iter()
    }

    /// The material with a string id.
    pub fn material_id(&self, id: &str) -> Option<MaterialId> {
        self.materials().find(|(_, material)| material.id == id).map(|(id, _)| id)
    }

    /// The material under a number that has not been checked yet.
    #[doc(hidden)]
    pub fn material(&self, id: MaterialId) -> Option<&Material> {
        self.materials.get(usize::from(id.0))
    }

    /// Every material, in the order of the files.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        (0..=u8::MAX).map(MaterialId).zip(&self.materials)
    }

    /// The monster with a string id.
    pub fn monster_kind(&self, id: &str) -> Option<MonsterKind> {
        self.monster_types().find(|(_, monster)| monster.id == id).map(|(kind, _)| kind)
    }

    /// The monster under a number that has not been checked yet.
    #[doc(hidden)]
    pub fn monster(&self, kind: MonsterKind) -> Option<&MonsterType> {
        self.monster_types.get(usize::from(kind.0))
    }

    /// Every type of monster, in the order of the files.
    pub(crate) fn monster_types(&self) -> impl Iterator<Item = (MonsterKind, &MonsterType)> {
        (0..=u16::MAX).map(MonsterKind).zip(&self.monster_types)
    }

    /// The vocation under a number that has not been checked yet.
    #[doc(hidden)]
    pub fn vocation(&self, id: VocationId) -> Option<&Vocation> {
        self.vocations.get(usize::from(id.0))
    }

    /// Every vocation, in the order of the files.
    #[doc(hidden)]
    pub fn vocations(&self) -> impl Iterator<Item = (VocationId, &Vocation)> {
        (0..=u8::MAX).map(VocationId).zip(&self.vocations)
    }

    /// Every recipe, in the order of the files.
    #[doc(hidden)]
    pub fn recipes(&self) -> impl Iterator<Item = &Recipe> {
        self.recipes.iter()
    }

    /// Every item that a monster or a ruin can give.
    #[doc(hidden)]
    pub fn loot(&self) -> impl Iterator<Item = ItemId> + '_ {
        let tables = self
            .monster_types
            .iter()
            .map(|it| &it.loot)
            .chain(self.ruins.iter().map(|it| &it.loot));
        tables.flat_map(|it| it.items())
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $entry:ty,)*) => {$(
        impl Index<$id> for Content {
            type Output = $entry;

            fn index(&self, id: $id) -> &$entry {
                &self.$table[usize::from(id.0)]
            }
        }
    )*};
}

index_by! {
    ItemId => item_types: ItemType,
    MaterialId => materials: Material,
    ModelId => models: Model,
    MonsterKind => monster_types: MonsterType,
    PowerId => powers: Power,
    VocationId => vocations: Vocation,
    PropKind => props: PropType,
}

impl Index<ShapeId> for Content {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.shapes[id]
    }
}
