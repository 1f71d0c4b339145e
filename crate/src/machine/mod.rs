//! The dispatch loop. Each arm tries the usual case and leaves the rest to `general`.

mod frame;
mod general;
mod operators;
mod places;

pub use frame::{Args, Frame};

use crate::builtins::Builtin;
use crate::bytecode::{Growth, Op, Program};
use crate::error::{Position, Result, error};
use crate::host::World;
use crate::meter::{self, STEP, Ticks};
use crate::number;
use crate::syntax::tree::Arithmetic;
use crate::value::{Value, text};

pub struct Ending {
    pub signal: bool,
    pub value: Value,
    pub at: Position,
}

/// Runs `program` in a frame that was laid out for it.
///
/// No instruction counts itself. The number run so far is the number before the current one,
/// plus the length of every jump back, less that of every jump ahead. So jumps pay the
/// difference as they go, and the rest is due at the end, and before anything reaches the world.
pub fn run(program: &Program, frame: Frame, world: &mut World) -> Result<Ending> {
    let first = program.ops.as_ptr();
    let mut next = first;
    let passed = |next: *const Op| (next.addr() - first.addr()) / size_of::<Op>();

    let ending = 'run: loop {
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(error) => break 'run Err(error),
                }
            };
        }
        macro_rules! jump {
            ($by:expr) => {{
                let by = $by;
                if let Err(error) = meter::charge(-Ticks::from(by) * STEP) {
                    break 'run Err(error);
                }
                next = next.wrapping_offset(by as isize);
            }};
        }
        /// Stores `$quick` unless it may be a rounded integer, or is NaN, which an operand of
        /// another type makes it.
        macro_rules! number_or {
            ($to:expr, $quick:expr, $general:expr) => {{
                let quick: f64 = $quick;
                if quick.abs() < number::EXACT {
                    frame.set($to, Value::number(quick))
                } else {
                    attempt!($general)
                }
            }};
        }
        macro_rules! paid_up {
            ($effect:expr) => {{
                let due = passed(next) as Ticks * STEP;
                let result = meter::charge(due).and_then(|()| $effect);
                attempt!(result.and(meter::charge(-due)))
            }};
        }

        // SAFETY: every jump of a program lands on an instruction, and its last one ends the loop.
        let op = unsafe { &*next };
        next = next.wrapping_add(1);
        match *op {
            Op::Move { to, from } => frame.set(to, frame.take(from)),
            Op::Copy { to, from } => frame.set(to, frame.get(from).clone()),
            Op::Require { variable } => {
                if frame.get(variable).is(&Value::UNSET) {
                    break Err(general::unset(&program.names[variable as usize]));
                }
            }
            Op::Fail { message } => break Err(error!("{}", text::of(frame.get(message)))),

            Op::Add { to, left, right } => {
                number_or!(
                    to,
                    frame.float(left) + frame.float(right),
                    frame.grow(Growth::Add, to, left, right)
                );
            }
            Op::AddFirst { to, variable, right } => {
                number_or!(
                    to,
                    frame.float(variable) + frame.float(right),
                    frame.add_first(to, variable, right)
                );
            }
            Op::AddLast { variable, left, right } => {
                let sum = frame.float(left) + frame.float(right);
                number_or!(variable, sum, frame.add_last(variable, left, right));
            }
            Op::Subtract { to, left, right } => {
                let difference = frame.float(left) - frame.float(right);
                number_or!(to, difference, frame.arithmetic(Arithmetic::Subtract, to, left, right));
            }
            Op::Multiply { to, left, right } => {
                let product = frame.float(left) * frame.float(right);
                number_or!(to, product, frame.arithmetic(Arithmetic::Multiply, to, left, right));
            }
            Op::Divide { to, left, right } => {
                let quotient = frame.float(left) / frame.float(right);
                if quotient.is_finite() {
                    frame.set(to, Value::number(quotient));
                } else {
                    attempt!(frame.arithmetic(Arithmetic::Divide, to, left, right));
                }
            }
            Op::Remainder { to, left, right } => {
                let rest = number::quick_remainder(frame.float(left), frame.float(right));
                number_or!(to, rest, frame.arithmetic(Arithmetic::Remainder, to, left, right));
            }
            Op::Negate { to, from } => match frame.get(from).as_number() {
                Some(number) => frame.set(to, Value::number(-number)),
                None => break Err(error!("cannot negate {}", frame.get(from).type_name())),
            },

            Op::Jump { by } => jump!(by),
            Op::JumpIfTruthy { when, value, by } => {
                let truth = frame.get(value).is_truthy();
                frame.release(value);
                if truth == when {
                    jump!(by);
                }
            }
            Op::JumpIfEqual { when, left, right, by } => {
                let (a, b) = (frame.get(left), frame.get(right));
                let counted = a.is_counted() || b.is_counted();
                if when
                    == if counted {
                        attempt!(frame.equal(left, right))
                    } else {
                        a.equals_plainly(b)
                    }
                {
                    jump!(by);
                }
            }
            Op::JumpIfLess { when, written, low, high, by } => {
                let (a, b) = (frame.float(low), frame.float(high));
                if when
                    == (a < b
                        || (a.is_nan() || b.is_nan())
                            && attempt!(frame.in_order(written, low, high)))
                {
                    jump!(by);
                }
            }
            Op::JumpIfAtMost { when, written, low, high, by } => {
                let (a, b) = (frame.float(low), frame.float(high));
                if when
                    == (a <= b
                        || (a.is_nan() || b.is_nan())
                            && attempt!(frame.in_order(written, low, high)))
                {
                    jump!(by);
                }
            }

            Op::RangeStart { state, args } => {
                attempt!(frame.range_start(state, program.list(args)))
            }
            Op::RangeNext { variable, state, by } => {
                let number = frame.float(state);
                if number != frame.float(state - 1) {
                    frame.set(state, Value::number(number + frame.float(state - 2)));
                    frame.set(variable, Value::number(number));
                    jump!(by);
                }
            }
            Op::EachStart { state, items } => attempt!(frame.each_start(state, items)),
            Op::EachNext { variable, state, by } => {
                let position = frame.get(state - 1).as_counter();
                if let Some(item) =
                    frame.get(state).as_array().and_then(|items| items.get(position))
                {
                    frame.set(variable, item.clone());
                    frame.set(state - 1, Value::counter(position + 1));
                    jump!(by);
                }
            }

            Op::NewArray { to, items } => attempt!(frame.new_array(to, program.list(items))),
            Op::NewObject { distinct, to, pairs } => {
                attempt!(frame.new_object(distinct, to, program.list(pairs)))
            }
            Op::Index { to, from, key } => {
                let (container, index) = (frame.get(from), places::plain_index(frame.get(key)));
                let quick = match container.as_array() {
                    Some(items) => items.get(index).cloned(),
                    None => text::ascii_at(container, index),
                };
                if let Some(item) = quick {
                    frame.release(from);
                    frame.set(to, item);
                } else {
                    attempt!(frame.index(to, from, key));
                }
            }
            Op::Member { to, from, key } => {
                let object = frame.get(from).as_object();
                if let Some(value) = object.and_then(|object| object.peek(frame.get(key))).cloned()
                {
                    frame.release(from);
                    frame.set(to, value);
                } else {
                    attempt!(frame.member(to, from, key));
                }
            }
            Op::Store { variable, key, value } => {
                let index = places::plain_index(frame.get(key));
                // An array put into itself must first be shared, and so copied.
                if value != variable
                    && let Some(item) =
                        frame.place(variable).own_array().and_then(|items| items.get_mut(index))
                {
                    *item = frame.take(value);
                } else {
                    attempt!(frame.store_at_key(variable, key, value));
                }
            }
            Op::StoreAtPath { variable, keys, value } => {
                attempt!(frame.store(variable, program.list(keys), value))
            }
            Op::GrowAtPath { growth, variable, operands } => {
                attempt!(frame.grow_at_path(growth, variable, program.list(operands)));
            }

            Op::Length { to, from } => match frame.get(from).as_array().map(<[Value]>::len) {
                Some(length) => {
                    frame.release(from);
                    frame.set(to, Value::number(length as f64));
                }
                None => attempt!(frame.call_with(Builtin::Len, to, from)),
            },
            Op::Floor { to, from } => {
                number_or!(
                    to,
                    frame.float(from).floor(),
                    frame.call_with(Builtin::Floor, to, from)
                );
            }
            Op::Push { to, left, right } => attempt!(frame.grow(Growth::Push, to, left, right)),
            Op::Call { builtin, to, args } => attempt!(frame.call(builtin, to, program.list(args))),
            Op::Print { to, args } => paid_up!(frame.print(world, to, program.list(args))),
            Op::Field { to, name } => paid_up!(frame.field(world, to, name)),
            Op::Method { to, operands } => {
                paid_up!(frame.method(world, to, program.list(operands)))
            }
            Op::End { signal, value } => break Ok((signal, frame.take(value))),
        }
    };

    let at = program.positions[passed(next) - 1];
    // Running dry comes first: an error after that point would not have been reached.
    let ending = meter::charge_each(passed(next), STEP).and(ending);
    ending.map(|(signal, value)| Ending { signal, value, at }).map_err(|error| error.at(at))
}
