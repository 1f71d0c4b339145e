//! Each instruction in its general form, kept out of line so that the dispatch loop stays tight.

use super::frame::Frame;
use super::{operators, places};
use crate::builtins::{self, Builtin, Range};
use crate::bytecode::{Growth, Register};
use crate::error::{Error, Result, error};
use crate::host::World;
use crate::syntax::tree::{Arithmetic, Order};
use crate::value::{self, Object, Value, View, text};
use crate::{meter, number};

/// The price of gathering one operand of a list.
const OPERAND_PRICE: meter::Ticks = 16;

#[cold]
pub fn unset(name: &Value) -> Error {
    match text::of(name) {
        word @ ("break" | "continue") => error!("'{word}' outside a loop"),
        name => error!("unknown variable '{name}'"),
    }
}

impl Frame<'_> {
    /// Ends the use of `operands` and stores the result.
    #[inline(always)]
    fn finish(self, to: Register, operands: &[Register], result: Value) -> Result<()> {
        self.release_all(operands);
        self.set(to, result);
        Ok(())
    }

    #[inline(never)]
    pub fn grow(self, growth: Growth, to: Register, left: Register, right: Register) -> Result<()> {
        let right = self.take(right);
        if to == left {
            return operators::grow(growth, self.place(to), right);
        }
        let mut grown = self.take(left);
        operators::grow(growth, &mut grown, right)?;
        self.finish(to, &[], grown)
    }

    #[inline(never)]
    pub fn add_first(self, to: Register, variable: Register, right: Register) -> Result<()> {
        let mut sum = if self.get(variable).as_text().is_some() {
            Value::EMPTY_TEXT
        } else {
            self.take(variable)
        };
        operators::grow(Growth::Add, &mut sum, self.take(right))?;
        self.finish(to, &[], sum)
    }

    #[inline(never)]
    pub fn add_last(self, variable: Register, left: Register, right: Register) -> Result<()> {
        if self.get(variable).as_text().is_none() {
            return self.grow(Growth::Add, variable, left, right);
        }
        self.grow(Growth::Add, left, left, right)?;
        self.grow(Growth::Add, variable, variable, left)
    }

    #[inline(never)]
    pub fn arithmetic(
        self,
        operator: Arithmetic,
        to: Register,
        left: Register,
        right: Register,
    ) -> Result<()> {
        self.finish(to, &[], operators::arithmetic(operator, self.get(left), self.get(right))?)
    }

    #[inline(never)]
    pub fn equal(self, left: Register, right: Register) -> Result<bool> {
        value::equal(self.get(left), self.get(right)).inspect(|_| self.release_all(&[left, right]))
    }

    #[inline(never)]
    pub fn in_order(self, written: Order, low: Register, high: Register) -> Result<bool> {
        operators::in_order(written, self.get(low), self.get(high))
            .inspect(|_| self.release_all(&[low, high]))
    }

    #[inline(never)]
    pub fn range_start(self, state: Register, args: &[Register]) -> Result<()> {
        let Range { start, count, step } = Range::of(self.args(args))?;
        self.set(state - 1, Value::number(start + count * step));
        self.set(state - 2, Value::number(step));
        self.finish(state, args, Value::number(start))
    }

    #[inline(never)]
    pub fn each_start(self, state: Register, from: Register) -> Result<()> {
        let source = self.get(from);
        let items = match source.view() {
            View::Array(_) => source.clone(),
            View::Object(object) => object.keys()?,
            _ => return Err(error!("cannot iterate {}", source.type_name())),
        };
        self.set(state - 1, Value::counter(0));
        self.finish(state, &[from], items)
    }

    #[inline(never)]
    pub fn new_array(self, to: Register, registers: &[Register]) -> Result<()> {
        meter::charge_each(registers.len(), OPERAND_PRICE)?;
        let mut items = meter::new_vec(registers.len())?;
        items.extend(registers.iter().map(|&register| self.take(register)));
        self.finish(to, &[], Value::array(items)?)
    }

    #[inline(never)]
    pub fn new_object(self, distinct: bool, to: Register, pairs: &[Register]) -> Result<()> {
        meter::charge_each(pairs.len(), OPERAND_PRICE)?;
        let mut object = Object::with_capacity(pairs.len() / 2)?;
        for &[key, value] in pairs.as_chunks().0 {
            if distinct {
                object.add(self.get(key).clone(), self.take(value))?;
            } else {
                object.insert(self.get(key), self.take(value))?;
            }
        }
        self.finish(to, &[], Value::object(object)?)
    }

    #[inline(never)]
    pub fn index(self, to: Register, from: Register, key: Register) -> Result<()> {
        self.finish(to, &[from, key], places::read(self.get(from), self.get(key))?)
    }

    #[inline(never)]
    pub fn member(self, to: Register, from: Register, key: Register) -> Result<()> {
        let (holder, name) = (self.get(from), self.get(key));
        let Some(object) = holder.as_object() else {
            return Err(error!("no member '{}' on {}", text::of(name), holder.type_name()));
        };
        let Some(index) = object.find(name)? else { return self.finish(to, &[from], Value::NULL) };
        // The constant takes the object's own copy of the key, which its siblings likely share.
        let (known, value) = object.entries()[index].clone();
        self.set(key, known);
        self.finish(to, &[from], value)
    }

    #[inline(never)]
    pub fn store(self, variable: Register, keys: &[Register], value: Register) -> Result<()> {
        self.store_value(variable, keys, self.take(value))
    }

    #[inline(never)]
    pub fn store_at_key(self, variable: Register, key: Register, value: Register) -> Result<()> {
        self.store_value(variable, &[key], self.take(value))
    }

    #[inline(always)]
    fn store_value(self, variable: Register, keys: &[Register], value: Value) -> Result<()> {
        let [path @ .., last] = keys else { unreachable!("a path has a key") };
        self.check_path(variable, keys)?;
        let container = places::part_at(self.place(variable), self.args(path).iter())?;
        places::write(container, self.get(*last), value).inspect(|()| self.release_all(keys))
    }

    /// No value can index itself. Refusing that first keeps the keys apart from what changes.
    #[inline(always)]
    fn check_path(self, variable: Register, keys: &[Register]) -> Result<()> {
        meter::charge_each(keys.len() - 1, 4 * OPERAND_PRICE)?;
        if keys.contains(&variable) {
            return Err(places::cannot_index(self.get(variable), self.get(variable)));
        }
        Ok(())
    }

    #[inline(never)]
    pub fn grow_at_path(
        self,
        growth: Growth,
        variable: Register,
        operands: &[Register],
    ) -> Result<()> {
        let [keys @ .., left, right] = operands else { unreachable!("a sum has two sides") };
        let sum = self.float(*left) + self.float(*right);
        if matches!(growth, Growth::Add) && sum.abs() < number::EXACT {
            return self.store_value(variable, keys, Value::number(sum));
        }
        let (mut left, right) = (self.take(*left), self.take(*right));
        if left.is_counted()
            && self.check_path(variable, keys).is_ok()
            && let Ok(Some(place)) = places::part_at(self.place(variable), self.args(keys).iter())
            && place.is(&left)
        {
            drop(left);
            return operators::grow(growth, place, right).inspect(|()| self.release_all(keys));
        }
        operators::grow(growth, &mut left, right)?;
        self.store_value(variable, keys, left)
    }

    #[inline(never)]
    pub fn call(self, builtin: Builtin, to: Register, args: &[Register]) -> Result<()> {
        meter::charge_each(args.len(), OPERAND_PRICE)?;
        self.finish(to, args, builtins::call(builtin, self.args(args))?)
    }

    #[inline(never)]
    pub fn call_with(self, builtin: Builtin, to: Register, arg: Register) -> Result<()> {
        self.call(builtin, to, &[arg])
    }

    #[inline(never)]
    pub fn print(self, world: &mut World, to: Register, args: &[Register]) -> Result<()> {
        meter::charge_each(args.len(), OPERAND_PRICE)?;
        world.print(self.args(args).iter())?;
        self.finish(to, args, Value::NULL)
    }

    #[inline(never)]
    pub fn field(self, world: &mut World, to: Register, name: Register) -> Result<()> {
        self.finish(to, &[], world.field(self.get(name))?)
    }

    #[inline(never)]
    pub fn method(self, world: &mut World, to: Register, operands: &[Register]) -> Result<()> {
        let args = &operands[1..];
        self.finish(to, args, world.method(self.get(operands[0]), self.args(args).iter())?)
    }
}
