//! The games that are built in: a card for each on the first screen, and a screen to play or host one.

use super::launcher::GameCard;
use super::widgets::{button, first_button, pressed};
use super::{Screen, Title};
use crate::ui::{ACCENT, theme};
use bevy_egui::egui::{
    self, Align2, ColorImage, Context, Image, Key, RichText, Sense, TextureHandle, Ui, vec2,
};

/// What the menu at the left takes of the window's width, with the margins.
const MENU_WIDTH: f32 = 380.0;
const WIDEST_CARD: f32 = 190.0;
const NUMBER_KEYS: [Key; 5] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];

/// A row along the foot of the window. A click or a number key chooses one.
pub(super) fn show_cards(context: &Context, title: &mut Title) {
    let cards = title.cards.clone();
    if cards.is_empty() {
        return;
    }
    let room = (context.content_rect().width() - MENU_WIDTH) / cards.len() as f32;
    let width = (room - 8.0).clamp(40.0, WIDEST_CARD);
    let row = |ui: &mut Ui| {
        for (card, key) in cards.into_iter().zip(NUMBER_KEYS) {
            if ui.vertical(|ui| show_card(ui, card, width)).inner || pressed(ui, key) {
                title.go(Screen::Game(card));
            }
        }
    };
    let area = egui::Area::new("games".into()).anchor(Align2::RIGHT_BOTTOM, [-20.0, -20.0]);
    area.show(context, |ui| theme::frame().show(ui, |ui| ui.horizontal(row)));
}

/// Returns whether it was clicked.
fn show_card(ui: &mut Ui, card: GameCard, width: f32) -> bool {
    let response = ui.add(picture(ui.ctx(), card, width).sense(Sense::click()));
    if response.hovered() {
        ui.painter().rect_stroke(response.rect, 4.0, (2.0, ACCENT), egui::StrokeKind::Outside);
    }
    ui.label(card.name);
    response.on_hover_text(card.summary).clicked()
}

pub(super) fn show_game(ui: &mut Ui, card: GameCard, title: &mut Title) {
    ui.horizontal_top(|ui| {
        ui.add(picture(ui.ctx(), card, 170.0));
        ui.vertical(|ui| {
            ui.label(RichText::new(card.name).heading());
            ui.label(card.summary);
        });
    });
    if first_button(ui, "Play") {
        title.play_game(card, None);
    }
    if button(ui, &format!("Host for friends, on {}", title.listen)) {
        title.play_game(card, Some(title.listen.clone()));
    }
}

/// It is decoded on first use, and egui then keeps the texture.
fn picture(context: &Context, card: GameCard, width: f32) -> Image<'static> {
    let id = egui::Id::new(("game's picture", card.id));
    let texture = context.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
        let pixels = image::load_from_memory(card.picture).expect("it is built in").into_rgb8();
        let size = [pixels.width() as usize, pixels.height() as usize];
        let image = ColorImage::from_rgb(size, &pixels);
        let texture = context.load_texture(card.id, image, Default::default());
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    Image::new((texture.id(), vec2(width, width * 9.0 / 16.0))).corner_radius(4)
}
