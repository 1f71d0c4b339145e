//! Expressions, each to the register that holds its value.

use super::{Compiler, Jumps};
use crate::builtins::{self, Builtin};
use crate::bytecode::{List, Op, Register};
use crate::error::{Position, Result};
use crate::meter;
use crate::syntax::tree::{Arithmetic, Expr, Link, Operator, Prefix, Step};
use crate::value::{Object, Value, text};

impl Compiler {
    /// A variable's or a constant's own register, or else the next temporary.
    pub(super) fn value(&mut self, expression: &Expr) -> Result<Register> {
        self.expression(expression, None)
    }

    pub(super) fn value_into(&mut self, expression: &Expr, to: Register) -> Result<()> {
        let from = self.expression(expression, Some(to))?;
        if from != to {
            self.emit(Op::Move { to, from });
        }
        Ok(())
    }

    fn values(&mut self, expressions: &[Expr]) -> Result<Vec<Register>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    pub(super) fn value_list(&mut self, expressions: &[Expr]) -> Result<List> {
        let registers = self.values(expressions)?;
        Ok(self.list(&registers))
    }

    /// If the value has to be computed, it goes to `wanted`.
    fn expression(&mut self, expression: &Expr, wanted: Option<Register>) -> Result<Register> {
        // The program grows by a bounded amount with each node.
        meter::reserve(0)?;
        let mark = self.in_use;
        let finish = |compiler: &mut Self, at: Position, op: &dyn Fn(Register) -> Op| {
            let to = compiler.result(mark, wanted);
            compiler.emit_at(op(to), at);
            to
        };
        Ok(match expression {
            Expr::Literal(value) => self.constant(value.clone()),
            Expr::Variable(variable, at) => self.require(*variable, *at),
            Expr::Array(items, at) => {
                let items = self.value_list(items)?;
                finish(self, *at, &|to| Op::NewArray { to, items })
            }
            Expr::Object(pairs, at) => {
                let (distinct, pairs) = (has_distinct_keys(pairs)?, self.value_list(pairs)?);
                finish(self, *at, &|to| Op::NewObject { distinct, to, pairs })
            }
            Expr::Prefixed(operand, prefixes) => self.prefixed(operand, prefixes, wanted)?,
            Expr::Chain(first, links) => {
                let first = self.value(first)?;
                self.links(first, links, mark, wanted)?
            }
            Expr::Logic { .. } => {
                let mut falses = Jumps::new();
                self.branch(expression, false, &mut falses)?;
                let to = self.result(mark, wanted);
                self.truth_into(&falses, to);
                to
            }
            Expr::Choice(parts) => self.choice(parts, wanted)?,
            Expr::Access(root, path) => {
                let mut from = self.value(root)?;
                for (index, step) in path.iter().enumerate() {
                    let key = self.value(&step.key)?;
                    let to = self.result(mark, wanted.filter(|_| index + 1 == path.len()));
                    self.access(step, to, from, key);
                    from = to;
                }
                from
            }
            Expr::Call(name, args, at) => {
                let args = self.values(args)?;
                let to = self.result(mark, wanted);
                let op = self.call(text::of(name), &args, to)?;
                self.emit_at(op, *at);
                to
            }
            Expr::Field(name, at) => {
                let name = self.constant(name.clone());
                finish(self, *at, &|to| Op::Field { to, name })
            }
            Expr::Method(name, args, at) => {
                let operands = [vec![self.constant(name.clone())], self.values(args)?].concat();
                let operands = self.list(&operands);
                finish(self, *at, &|to| Op::Method { to, operands })
            }
            Expr::BareSelf(at) => {
                let fail =
                    self.fail("'self' can only be used as self.field or self.method(...)")?;
                finish(self, *at, &|_| fail)
            }
        })
    }

    fn prefixed(
        &mut self,
        operand: &Expr,
        prefixes: &[(Prefix, Position)],
        wanted: Option<Register>,
    ) -> Result<Register> {
        let mark = self.in_use;
        let mut from = self.value(operand)?;
        for (index, &(prefix, at)) in prefixes.iter().enumerate() {
            meter::reserve(0)?;
            let to = self.result(mark, wanted.filter(|_| index + 1 == prefixes.len()));
            if prefix == Prefix::Minus {
                self.emit_at(Op::Negate { to, from }, at);
            } else {
                let truthy = self.emit(Op::JumpIfTruthy { when: true, value: from, by: 0 });
                self.truth_into(&[truthy], to);
            }
            from = to;
        }
        Ok(from)
    }

    fn choice(
        &mut self,
        [condition, if_true, if_false]: &[Expr; 3],
        wanted: Option<Register>,
    ) -> Result<Register> {
        let mut falses = Jumps::new();
        self.branch(condition, false, &mut falses)?;
        let to = self.result(self.in_use, wanted);
        self.perhaps(|compiler| compiler.value_into(if_true, to))?;
        let end = self.jump();
        self.land(&falses);
        self.perhaps(|compiler| compiler.value_into(if_false, to))?;
        self.land(&[end]);
        Ok(to)
    }

    /// Applies `links` to `left`, whose temporaries were taken after `mark`.
    pub(super) fn links(
        &mut self,
        mut left: Register,
        links: &[Link],
        mark: Register,
        wanted: Option<Register>,
    ) -> Result<Register> {
        for (index, link) in links.iter().enumerate() {
            let right = self.value(&link.right)?;
            let to = self.result(mark, wanted.filter(|_| index + 1 == links.len()));
            if let Operator::Arithmetic(operator) = link.operator {
                self.arithmetic(operator, to, left, right, link.at);
            } else {
                let fails = self.comparison(link, left, right, false);
                self.truth_into(&[fails], to);
            }
            left = to;
        }
        Ok(left)
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Arithmetic,
        to: Register,
        left: Register,
        right: Register,
        at: Position,
    ) {
        let op = match operator {
            Arithmetic::Add => Op::Add { to, left, right },
            Arithmetic::Subtract => Op::Subtract { to, left, right },
            Arithmetic::Multiply => Op::Multiply { to, left, right },
            Arithmetic::Divide => Op::Divide { to, left, right },
            Arithmetic::Remainder => Op::Remainder { to, left, right },
        };
        self.emit_at(op, at);
    }

    pub(super) fn access(&mut self, step: &Step, to: Register, from: Register, key: Register) {
        let op =
            if step.dotted { Op::Member { to, from, key } } else { Op::Index { to, from, key } };
        self.emit_at(op, step.at);
    }

    fn call(&mut self, name: &str, args: &[Register], to: Register) -> Result<Op> {
        if let Some((_, usage)) = builtins::usage(name).filter(|&(most, _)| args.len() > most) {
            return self.fail(&format!("too many arguments: write {usage}"));
        }
        Ok(match (name, args) {
            ("len", &[from]) => Op::Length { to, from },
            ("floor", &[from]) => Op::Floor { to, from },
            ("push", &[left, right]) => Op::Push { to, left, right },
            ("push", _) => self.fail("push(array, value)")?,
            ("print", _) => Op::Print { to, args: self.list(args) },
            ("return_result", &[value]) => Op::End { signal: true, value },
            ("return_result", []) => Op::End { signal: true, value: self.constant(Value::NULL) },
            _ => match Builtin::named(name) {
                Some(builtin) => Op::Call { builtin, to, args: self.list(args) },
                None => self.fail(&format!("unknown function '{name}'"))?,
            },
        })
    }

    /// An error that counts only if the cell gets there.
    fn fail(&mut self, message: &str) -> Result<Op> {
        Ok(Op::Fail { message: self.constant(Value::text(message)?) })
    }
}

fn has_distinct_keys(pairs: &[Expr]) -> Result<bool> {
    let mut seen = Object::default();
    for key in pairs.iter().step_by(2) {
        if let Expr::Literal(key) = key {
            seen.insert(key, Value::NULL)?;
        }
    }
    Ok(seen.entries().len() * 2 == pairs.len())
}
