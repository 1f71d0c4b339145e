//! What the operators mean for any two values. The machine has quicker ways for numbers.

use crate::bytecode::Growth;
use crate::error::{Error, Result, error};
use crate::syntax::tree::{Arithmetic, Order};
use crate::value::{Value, array, text};
use crate::{meter, number};

#[cold]
fn cannot_apply(symbol: &str, left: &Value, right: &Value) -> Error {
    error!("cannot apply '{symbol}' to {} and {}", left.type_name(), right.type_name())
}

/// Makes `left` into `left + right` or `push(left, right)`. On an error it is as it was.
#[inline]
pub fn grow(growth: Growth, left: &mut Value, right: Value) -> Result<()> {
    match growth {
        Growth::Add => add(left, &right),
        Growth::Push => match array::to_change(left, 1)? {
            Some(items) => meter::push(items, right),
            None => Err(error!("push() wants an array")),
        },
    }
}

fn add(left: &mut Value, right: &Value) -> Result<()> {
    if left.as_text().is_some() || right.as_text().is_some() {
        return text::append(left, right);
    }
    if let Some(more) = right.as_array()
        && let Some(items) = array::to_change(left, more.len())?
    {
        return array::extend(items, more);
    }
    *left = arithmetic(Arithmetic::Add, left, right)?;
    Ok(())
}

pub fn arithmetic(operator: Arithmetic, left: &Value, right: &Value) -> Result<Value> {
    let (Some(a), Some(b)) = (left.as_number(), right.as_number()) else {
        return Err(cannot_apply(["+", "-", "*", "/", "%"][operator as usize], left, right));
    };
    Ok(Value::number(match operator {
        Arithmetic::Add => number::check_result(a, b, |a, b| a + b).and(Ok(a + b))?,
        Arithmetic::Subtract => number::check_result(a, b, |a, b| a - b).and(Ok(a - b))?,
        Arithmetic::Multiply => number::check_result(a, b, |a, b| a * b).and(Ok(a * b))?,
        Arithmetic::Divide if b == 0.0 => return Err(error!("division by zero")),
        Arithmetic::Divide => a / b,
        Arithmetic::Remainder if b == 0.0 => return Err(error!("modulo by zero")),
        Arithmetic::Remainder => number::remainder(a, b)?,
    }))
}

/// Whether `low` comes before `high`, as the operator that was `written` means it.
pub fn in_order(written: Order, low: &Value, high: &Value) -> Result<bool> {
    let order = if let (Some(low), Some(high)) = (low.as_text(), high.as_text()) {
        meter::charge_each(low.len().min(high.len()), 1)?;
        Some(low.cmp(high))
    } else if let (Some(low), Some(high)) = (low.as_number(), high.as_number()) {
        low.partial_cmp(&high)
    } else {
        return Err(match written {
            Order::Less => cannot_apply("<", low, high),
            Order::AtMost => cannot_apply("<=", low, high),
            Order::Greater => cannot_apply(">", high, low),
            Order::AtLeast => cannot_apply(">=", high, low),
        });
    };
    let strict = matches!(written, Order::Less | Order::Greater);
    Ok(order.is_some_and(|order| if strict { order.is_lt() } else { order.is_le() }))
}
