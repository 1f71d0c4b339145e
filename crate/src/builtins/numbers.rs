//! Builtins about numbers.

use crate::error::{Result, error};
use crate::machine::Args;
use crate::value::{Value, View};
use crate::{meter, number};

#[inline]
pub fn map(name: &str, value: &Value, function: impl Fn(f64) -> f64) -> Result<Value> {
    let number = value.as_number().ok_or_else(|| error!("{name}(number) wants a number"))?;
    Ok(Value::number(function(number)))
}

pub fn num(value: &Value) -> Result<Value> {
    match value.view() {
        View::Number(_) => Ok(value.clone()),
        View::Bool(truth) => Ok(Value::number(f64::from(truth))),
        View::Text(text) => {
            meter::charge_each(text.len(), 4)?;
            let number = number::parse(text.trim())?;
            let number = number.ok_or_else(|| error!("cannot parse '{text}' as a number"))?;
            number::check_written(text.trim(), number)?;
            Ok(Value::number(number))
        }
        _ => Err(error!("num() wants a number, string, or bool")),
    }
}

/// `min` or `max`, of one array or of the arguments.
#[inline]
pub fn extreme(name: &str, args: Args, is_beaten: impl Fn(f64, f64) -> bool) -> Result<Value> {
    let keep_best = |best: Option<f64>, value: &Value| match value.as_number() {
        Some(number) => Ok(best.filter(|&best| !is_beaten(best, number)).or(Some(number))),
        None => Err(error!("{name}() wants numbers, got {}", value.type_name())),
    };
    let best = match args.at(0).as_array() {
        Some(items) if args.count() == 1 => {
            meter::charge_each(items.len(), 3)?;
            items.iter().try_fold(None, keep_best)?
        }
        _ => args.iter().try_fold(None, keep_best)?,
    };
    best.map(Value::number).ok_or_else(|| error!("{name}() of an empty set"))
}

/// Whole numbers, small enough that every sum on the way is exact.
pub struct Range {
    pub start: f64,
    pub count: f64,
    pub step: f64,
}

impl Range {
    /// From `range(end)`, `range(start, end)` or `range(start, end, step)`.
    pub fn of(args: Args) -> Result<Self> {
        let whole = |index| match args.at(index).as_number() {
            Some(number) if number.abs() <= number::EXACT / 4.0 => Ok(number as i64),
            Some(number) => Err(error!("range() wants numbers within ±2^51, got {number:e}")),
            None => Err(error!("range(n) wants a number")),
        };
        let given = |index| !args.at(index).is(&Value::NULL);
        let (start, end) = if given(1) { (whole(0)?, whole(1)?) } else { (0, whole(0)?) };
        let step = if given(2) { whole(2)? } else { 1 };
        if step == 0 {
            return Err(error!("range() step must not be zero"));
        }
        let count = (((end - start) * step.signum()).max(0) as u64).div_ceil(step.unsigned_abs());
        Ok(Self { start: start as f64, count: count as f64, step: step as f64 })
    }

    pub fn to_array(&self) -> Result<Value> {
        let count = self.count as usize;
        let mut items = meter::new_vec(count)?;
        meter::charge_each(count, 3)?;
        items.extend(
            (0..count as i32).map(|index| Value::number(self.start + f64::from(index) * self.step)),
        );
        Value::array(items)
    }
}
