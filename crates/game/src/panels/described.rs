//! The screen that the server has described: a dialogue, a shop, a trade, a form or a list.

use crate::render::ModelMeshes;
use crate::ui::{Canvas, DIM, theme};
use bevy_egui::egui::{self, Align2, Key, Ui};
use ravelin::client::{News, Session};
use ravelin::sim::content::Content;
use ravelin::sim::screens::{Choice, Screen, ScreenId};

const WIDTH: f32 = 420.0;
const BUTTON_HEIGHT: f32 = 28.0;
const LONGEST_FIELD: usize = 100;
/// These choose the first entries of a screen that has nothing to type in.
const NUMBER_KEYS: [Key; 9] = {
    use Key::{Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9};
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
};

#[derive(Default)]
pub(super) struct DescribedScreen {
    shown: Option<ScreenId>,
    /// What is in each field. It outlasts a change to the rest of the screen.
    typed: Vec<String>,
}

impl DescribedScreen {
    pub fn show(
        &mut self,
        context: &egui::Context,
        session: &mut Session,
        models: &mut ModelMeshes,
    ) {
        let Some((id, screen)) = session.screen() else { return };
        let is_new = self.shown.replace(id) != Some(id) || self.typed.len() != screen.fields.len();
        if is_new {
            self.typed = screen.fields.iter().map(|(_, text)| text.clone()).collect();
        }
        let (mut chosen, mut closes) = (None, false);
        let most_height = context.content_rect().height() - 190.0;
        let area = egui::Area::new("described".into()).anchor(Align2::CENTER_CENTER, [0.0, -20.0]);
        area.show(context, |ui| {
            theme::frame().show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.horizontal(|ui| {
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                        closes = ui.small_button("Close").clicked();
                        let title = egui::Label::new(egui::RichText::new(&screen.title).heading())
                            .truncate();
                        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                            ui.add(title)
                        });
                    })
                });
                egui::ScrollArea::both()
                    .max_height(most_height)
                    .min_scrolled_height(most_height)
                    .show(ui, |ui| {
                        self.show_body(ui, screen, is_new);
                        let has_keys = screen.fields.is_empty()
                            && ui.memory(|memory| memory.focused().is_none());
                        for (index, choice) in screen.choices.iter().enumerate() {
                            let key = NUMBER_KEYS.get(index).copied().filter(|_| has_keys);
                            if button(ui, choice, key, session.game().content(), models) {
                                chosen = Some(choice.label.clone());
                            }
                        }
                    });
            })
        });
        if closes {
            session.close_screen();
        } else if let Some(Err(refusal)) =
            chosen.map(|label| session.choose(&label, self.typed.clone()))
        {
            session.tell(News::Refused(refusal));
        }
    }

    fn show_body(&mut self, ui: &mut Ui, screen: &Screen, is_new: bool) {
        if !screen.text.is_empty() {
            ui.add(egui::Label::new(&screen.text).wrap());
        }
        let columns =
            screen.rows.iter().map(Vec::len).chain([screen.columns.len()]).max().unwrap_or(0);
        if columns > 0 {
            let grid =
                egui::Grid::new("table").striped(true).min_col_width(WIDTH / columns as f32 - 16.0);
            grid.show(ui, |ui| {
                for heading in &screen.columns {
                    ui.colored_label(DIM, heading);
                }
                for (number, row) in screen.rows.iter().enumerate() {
                    if number > 0 || !screen.columns.is_empty() {
                        ui.end_row();
                    }
                    for cell in row {
                        ui.label(cell);
                    }
                }
                ui.end_row();
            });
        }
        for (number, ((label, _), text)) in screen.fields.iter().zip(&mut self.typed).enumerate() {
            ui.colored_label(DIM, label);
            let field = ui.add(
                egui::TextEdit::singleline(text)
                    .char_limit(LONGEST_FIELD)
                    .desired_width(WIDTH - 16.0),
            );
            if is_new && number == 0 {
                field.request_focus();
            }
        }
        ui.add_space(4.0);
    }
}

fn button(
    ui: &mut Ui,
    choice: &Choice,
    key: Option<Key>,
    content: &Content,
    models: &mut ModelMeshes,
) -> bool {
    let response =
        ui.add_sized([WIDTH - 8.0, BUTTON_HEIGHT], egui::Button::new(&choice.label).truncate());
    if let Some(item) = choice.item.as_ref().and_then(|id| content.item_id(id)) {
        let canvas = Canvas { painter: ui.painter().clone(), screen: response.rect };
        canvas.icon(
            canvas.rect(Align2::LEFT_TOP, [6.0, 2.0], [BUTTON_HEIGHT - 4.0; 2]),
            content,
            models,
            &content[item],
        );
    }
    let Some(key) = key else { return response.clicked() };
    let font = egui::FontId::proportional(11.0);
    let at = response.rect.right_center() - egui::vec2(8.0, 0.0);
    ui.painter().text(at, Align2::RIGHT_CENTER, key.name(), font, DIM);
    // A key that is held must not answer the next screen too.
    let is_press = |event: &egui::Event| matches!(event, egui::Event::Key { key: hit, pressed: true, repeat: false, .. } if *hit == key);
    response.clicked() || ui.input(|input| input.events.iter().any(is_press))
}
