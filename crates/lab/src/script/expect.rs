//! `expect PATH OP VALUE`.

use ravelin_sim::console::{SyntaxError, Words};
use ravelin_sim::content::Content;
use serde_json::Value;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Each operator, and the orderings that satisfy it.
const OPERATORS: [(&str, &[Ordering]); 6] = [
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    (">=", &[Greater, Equal]),
];
/// Maps from item ids, in which a missing item counts 0.
const TALLIES: [&str; 3] = ["items", "inventory", "stored"];

pub(super) struct Expectation {
    path: String,
    operator: (&'static str, &'static [Ordering]),
    value: Value,
}

impl Expectation {
    pub fn read(words: &mut Words, content: &Content) -> Result<Self, SyntaxError> {
        let path: String = words.parse("PATH")?;
        if let [tally, id] | ["players", _, tally, id] = Vec::from_iter(path.split('.'))[..]
            && TALLIES.contains(&tally)
            && content.item_id(id).is_none()
        {
            return Err(SyntaxError::new(format!("there is no item {id:?}")));
        }
        if let ["players", _, "effects", id] = Vec::from_iter(path.split('.'))[..]
            && content.effect_id(id).is_none()
            && id != "speed_haste"
        {
            return Err(SyntaxError::new(format!("there is no effect {id:?}")));
        }
        let operator = words.one_of("OP", OPERATORS, |(word, _)| word)?;
        let word = [vec![words.word("VALUE")?], words.rest()].concat().join(" ");
        let value = word.parse().unwrap_or_else(|_| Value::from(word.as_str()));
        if !value.is_number() && !matches!(operator.0, "==" | "!=") {
            return Err(SyntaxError::new(format!("{} needs a number, not {word:?}", operator.0)));
        }
        Ok(Self { path, operator, value })
    }

    /// Says what was found, if the expectation does not hold.
    pub fn test(&self, report: &Value) -> Result<Option<String>, SyntaxError> {
        let found = self.find(report)?;
        let (word, orderings) = self.operator;
        let holds = match (found.as_f64(), self.value.as_f64()) {
            (Some(found), Some(wanted)) => orderings.contains(&found.total_cmp(&wanted)),
            (None, None) if found.is_null() == self.value.is_null() || word == "!=" => {
                (found == self.value) == (word == "==")
            }
            _ => self.value.is_null() && word == "!=",
        };
        let Self { path, value, .. } = self;
        Ok((!holds).then(|| format!("expected {path} {word} {value}, but it is {found}")))
    }

    fn find(&self, report: &Value) -> Result<Value, SyntaxError> {
        if report.is_null() {
            return Err(SyntaxError::new("there is no report yet"));
        }
        let mut value = report;
        let mut parent = "";
        for key in self.path.split('.') {
            value = match (value, key.parse::<usize>()) {
                (Value::Object(map), _) if map.contains_key(key) => &map[key],
                (Value::Object(_), _) if TALLIES.contains(&parent) || parent == "effects" => {
                    return Ok(0.into());
                }
                (Value::Array(_), Ok(index)) => &value[index],
                (Value::Null, _) => value,
                _ => return Err(SyntaxError::new(format!("the report has no {}", self.path))),
            };
            parent = key;
        }
        Ok(value.clone())
    }
}
