//! The recipes by name, in categories and by search, and what the chosen one needs.

use crate::render::ModelMeshes;
use crate::ui::{ACCENT, Canvas, DIM, INK, WARNING, theme};
use bevy_egui::egui::{self, Align2, Button, Color32, Rect, RichText, Sense, TextEdit, Ui, vec2};
use ravelin::client::{Intent, Session};
use ravelin::sim::content::{Content, ItemId};
use ravelin::sim::progress::{Craft, Recipe};
use ravelin::sim::{Refusal, Stack};

const CATEGORIES: [&str; 6] = ["Weapons", "Tools", "Armour", "Food", "Home", "Other"];
const LIST: egui::Vec2 = vec2(400.0, 300.0);
const ROW: egui::Vec2 = vec2(190.0, 36.0);
const DETAILS_WIDTH: f32 = 210.0;
/// A little longer than the rule's own wait between two.
const EVERY_S: f32 = 0.25;
const MOST_AT_ONCE: u32 = 99;

#[derive(Default)]
pub(super) struct CraftingPanel {
    category: Option<&'static str>,
    search: String,
    /// The number of the recipe on the right.
    chosen: usize,
    /// How many more times that is to be made, and the time until the next.
    owed: u32,
    wait_s: f32,
    /// Whether keys go to the search.
    pub is_typing: bool,
}

fn category_of(content: &Content, item: ItemId) -> &'static str {
    let kind = &content[item];
    let is_ammo = content
        .item_types()
        .any(|(gun, _)| content.weapon(gun).is_some_and(|gun| gun.ammo == Some(item)));
    let grants = |ability: &str| kind.abilities.iter().any(|id| id == ability);
    match () {
        () if content.weapon(item).is_some() || kind.damage.is_some() || is_ammo => "Weapons",
        () if kind.wear.is_some() => "Armour",
        () if grants("consume") => "Food",
        () if grants("place") => "Home",
        () if !kind.abilities.is_empty() => "Tools",
        () => "Other",
    }
}

impl CraftingPanel {
    /// Stops making things, and forgets the search.
    pub fn close(&mut self) {
        *self = Self { category: self.category, chosen: self.chosen, ..Self::default() };
    }

    pub fn show(
        &mut self,
        context: &egui::Context,
        session: &Session,
        models: &mut ModelMeshes,
        seconds: f32,
    ) -> Option<Intent> {
        let inside = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.heading("Crafting");
                let search =
                    TextEdit::singleline(&mut self.search).hint_text("Search").char_limit(40);
                self.is_typing = ui.add(search.desired_width(180.0)).has_focus();
            });
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.category, None, "All");
                for category in CATEGORIES {
                    ui.selectable_value(&mut self.category, Some(category), category);
                }
            });
            ui.horizontal_top(|ui| {
                let area = egui::ScrollArea::vertical().auto_shrink(false);
                ui.allocate_ui_with_layout(LIST, egui::Layout::top_down(egui::Align::Min), |ui| {
                    area.min_scrolled_height(LIST.y)
                        .max_height(LIST.y)
                        .show(ui, |ui| self.list(ui, session, models))
                });
                ui.vertical(|ui| self.details(ui, session, models));
            });
        };
        egui::Area::new("crafting".into())
            .anchor(Align2::CENTER_CENTER, [0.0, -20.0])
            .show(context, |ui| theme::frame().show(ui, inside));

        self.wait_s -= seconds;
        if self.owed == 0 || self.wait_s > 0.0 {
            return None;
        }
        let recipe = self.chosen as u16;
        self.owed = if session.refusal(&Craft { recipe }).is_some() { 0 } else { self.owed - 1 };
        self.wait_s = EVERY_S;
        Some(Intent::Craft(recipe))
    }

    fn list(&mut self, ui: &mut Ui, session: &Session, models: &mut ModelMeshes) {
        let (content, search) = (session.game().content(), self.search.trim().to_lowercase());
        let is_shown = |(_, recipe): &(usize, &Recipe)| {
            content[recipe.item].name.to_lowercase().contains(&search)
                && self
                    .category
                    .is_none_or(|category| category == category_of(content, recipe.item))
        };
        let mut shown = Vec::from_iter(content.recipes().enumerate().filter(is_shown));
        shown.sort_by_key(|(_, recipe)| recipe.level);
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for pair in shown.chunks(2) {
            ui.horizontal(|ui| {
                for &(number, recipe) in pair {
                    let (rect, response) = ui.allocate_exact_size(ROW, Sense::click());
                    if response.clicked() && number != self.chosen {
                        (self.chosen, self.owed) = (number, 0);
                    }
                    if ui.is_rect_visible(rect) {
                        let canvas = Canvas::within(ui);
                        canvas.plate(rect, number == self.chosen || response.hovered());
                        row(&canvas, rect, session, (number, recipe), models);
                    }
                }
            });
        }
        if shown.is_empty() {
            ui.weak("No recipe matches");
        }
    }

    fn details(&mut self, ui: &mut Ui, session: &Session, models: &mut ModelMeshes) {
        ui.set_width(DETAILS_WIDTH);
        let content = session.game().content();
        let Some(recipe) = content.recipes().nth(self.chosen) else { return };
        let has = |item| session.inventory().count(item);
        ui.label(RichText::new(&content[recipe.item].name).size(16.0).color(Color32::WHITE));
        let affordable =
            recipe.needs.iter().map(|&(item, count)| has(item) / u32::from(count)).min();
        let most = affordable.unwrap_or(0).min(MOST_AT_ONCE);
        let refusal = session.refusal(&Craft { recipe: self.chosen as u16 });
        ui.horizontal(|ui| {
            let make = Button::new(RichText::new("Make").color(INK)).fill(ACCENT);
            for (button, times) in
                [(make, 1), (Button::new("× 5"), 5), (Button::new(format!("All {most}")), most)]
            {
                let is_possible = refusal.is_none() && (1..=most).contains(&times);
                if ui.add_enabled(is_possible, button.min_size(vec2(58.0, 26.0))).clicked() {
                    self.owed = times;
                }
            }
        });
        ui.weak(&content[recipe.item].description);
        for &(item, count) in &recipe.needs {
            ui.horizontal(|ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::hover());
                Canvas::within(ui).icon(rect, content, models, &content[item]);
                let colour = if has(item) >= count.into() { Color32::WHITE } else { WARNING };
                ui.colored_label(
                    colour,
                    format!("{}   {} of {count}", content[item].name, has(item)),
                );
            });
        }
        let remark = match refusal {
            None => format!("You have {}", has(recipe.item)),
            Some(Refusal::Unlearnt) => format!("Known from level {}", recipe.level),
            Some(refusal) => refusal.to_string(),
        };
        ui.colored_label(ACCENT, remark);
    }
}

fn row(
    canvas: &Canvas,
    rect: Rect,
    session: &Session,
    (number, recipe): (usize, &Recipe),
    models: &mut ModelMeshes,
) {
    let content = session.game().content();
    let picture = Rect::from_min_size(rect.min, egui::Vec2::splat(ROW.y));
    canvas.stack(picture, content, models, Stack::new(recipe.item, recipe.count));
    let colour = if session.refusal(&Craft { recipe: number as u16 }).is_none() {
        Color32::WHITE
    } else {
        DIM
    };
    canvas.text(
        picture.right_center() + vec2(4.0, 0.0),
        Align2::LEFT_CENTER,
        &content[recipe.item].name,
        12.0,
        colour,
    );
    if recipe.level > session.stats().level {
        let level = format!("Lv {}", recipe.level);
        canvas.text(rect.right_center() - vec2(5.0, 0.0), Align2::RIGHT_CENTER, &level, 10.0, DIM);
    }
}
