//! A number that depends on a level: some points, joined by straight lines.

use super::MAX_LEVEL;
use crate::content::Fields;
use std::ops::RangeInclusive;

/// Each point is a level and a value. It is level before the first and after the last.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curve(Vec<(u8, f32)>);

impl Curve {
    pub fn read(fields: &mut Fields, key: &'static str, values: RangeInclusive<f32>) -> Self {
        let points: Vec<(u8, f32)> = fields.list(key, 1..=MAX_LEVEL.into(), |_| None);
        if !points.iter().map(|it| it.0).is_sorted_by(|a, b| a < b)
            || points.iter().any(|it| it.0 > MAX_LEVEL)
        {
            fields.fail(
                key,
                format!("each point is [level, value], with levels rising to at most {MAX_LEVEL}"),
            );
        } else if !points.iter().all(|it| values.contains(&it.1)) {
            fields.fail(key, format!("each value is from {} to {}", values.start(), values.end()));
        }
        Self(points)
    }

    pub fn at(&self, level: f32) -> f32 {
        let after = self.0.partition_point(|it| f32::from(it.0) <= level);
        match (after.checked_sub(1).map(|it| self.0[it]), self.0.get(after)) {
            (Some((a, from)), Some(&(b, to))) => {
                from + (to - from) * (level - f32::from(a)) / (f32::from(b) - f32::from(a))
            }
            (Some((_, value)), None) | (None, Some(&(_, value))) => value,
            (None, None) => 0.0,
        }
    }

    pub fn last_level(&self) -> u8 {
        self.0.last().map_or(1, |it| it.0.min(MAX_LEVEL))
    }
}
