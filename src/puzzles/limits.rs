//! The judge's limits. A puzzle states them once, in [`Rules`], and all checks and ranges read them there.

use std::ops::RangeInclusive;

use super::{Case, Field, Rules, ValueRange};

/// One of the judge's limits on something other than the sides.
pub struct JudgeLimit {
    /// The name in messages. A limit on a field has that field's name.
    pub(super) name: &'static str,
    /// What is counted, in the singular.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command's reports use it"))]
    pub noun: &'static str,
    pub allowed: RangeInclusive<usize>,
    /// Lists the numbers in a case that the limit applies to.
    pub counts: fn(&dyn Case) -> Vec<usize>,
}

impl JudgeLimit {
    /// Finds the first number that breaks the limit, and returns its line and the cause. The numbers stand one on each
    /// line, from `first_line` on.
    pub(super) fn first_breach(&self, case: &dyn Case, first_line: usize) -> Option<(usize, String)> {
        let Self { name, allowed, counts, .. } = self;
        let (line, found) = (first_line..).zip(counts(case)).find(|(_, found)| !allowed.contains(found))?;
        Some((
            line,
            format!("found {found} {name}, the judge allows {} to {}", allowed.start(), allowed.end()),
        ))
    }
}

impl dyn Rules {
    /// The values that the judge allows for a field, if it limits that field.
    pub fn judge_range(&self, field: Field) -> Option<ValueRange> {
        if matches!(field, Field::Rows | Field::Cols) {
            return Some(ValueRange::from(&self.judge_sides()));
        }
        let limit = self.judge_limits().iter().find(|limit| limit.name == field.name())?;
        Some(ValueRange::from(&limit.allowed))
    }

    #[cfg(feature = "cli")]
    pub fn is_within_limits(&self, case: &dyn Case) -> bool {
        let (sides, size) = (self.judge_sides(), case.size());
        sides.contains(&size.rows) && sides.contains(&size.cols) && case.past_judge_limit().is_none()
    }
}
