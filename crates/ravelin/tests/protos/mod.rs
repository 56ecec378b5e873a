//! Enough of a reader of `.proto` files to hold a test double to them.

use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Protos {
    /// Each message's fields, with their types. Those of a map are its values'.
    messages: BTreeMap<String, BTreeMap<String, (String, bool)>>,
    /// Method, path, request and reply.
    routes: Vec<[String; 4]>,
}

impl Protos {
    pub fn read(&mut self, text: &str) {
        let code = String::from_iter(
            text.lines().flat_map(|it| [it.split(" //").next().unwrap_or(it).trim(), "\n"]),
        );
        let (mut open, mut rpc) = (Vec::<Option<String>>::new(), [String::new(), String::new()]);
        for line in code.lines().filter(|it| !it.starts_with("//")) {
            let words = Vec::from_iter(
                line.split(|it| " (),<>;".contains(it))
                    .filter(|it| !it.is_empty() && *it != "stream"),
            );
            let field = match words[..] {
                ["rpc", _, request, "returns", reply, ..] => {
                    rpc = [request, reply].map(str::to_owned);
                    None
                }
                [method @ ("get:" | "post:"), path] => {
                    let [request, reply] = rpc.clone();
                    self.routes.push([
                        method.trim_end_matches(':').to_uppercase(),
                        path.replace('"', ""),
                        request,
                        reply,
                    ]);
                    None
                }
                ["map", _, kind, name, "=", ..] => Some((name, kind, true)),
                ["repeated", kind, name, "=", ..] | [kind, name, "=", ..] => {
                    Some((name, kind, false))
                }
                _ => None,
            };
            if let Some(((name, kind, is_map), Some(message))) =
                field.filter(|it| it.1 != "option").zip(open.last().cloned())
            {
                self.messages
                    .entry(message)
                    .or_default()
                    .insert(name.to_owned(), (kind.to_owned(), is_map));
            }
            let name = line.strip_prefix("message ").map(|_| words[1].to_owned());
            name.iter().for_each(|it| _ = self.messages.entry(it.clone()).or_default());
            line.matches('{').for_each(|_| open.push(name.clone()));
            line.matches('}').for_each(|_| _ = open.pop());
        }
    }

    /// The request and the reply of a route. `{name}` in its path stands for `players`.
    pub fn route(&self, method: &str, path: &str) -> Option<[&str; 2]> {
        let found = self
            .routes
            .iter()
            .find(|it| it[0] == method && it[1].replace("{name}", "players") == path);
        found.map(|it| [&*it[2], &*it[3]])
    }

    /// Whether a value has only the fields of a message, each of the right kind.
    pub fn fits(&self, kind: &str, value: &Value) -> bool {
        match (self.messages.get(kind), value) {
            (_, Value::Array(all)) => all.iter().all(|it| self.fits(kind, it)),
            (Some(fields), Value::Object(given)) => {
                given.iter().all(|(name, value)| match fields.get(name) {
                    Some((kind, true)) => value
                        .as_object()
                        .is_some_and(|it| it.values().all(|it| self.fits(kind, it))),
                    Some((kind, false)) => self.fits(kind, value),
                    None => false,
                })
            }
            (None, Value::String(_)) => matches!(kind, "string" | "int64"),
            (None, Value::Number(_)) => kind == "int32",
            _ => false,
        }
    }
}
