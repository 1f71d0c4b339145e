//! Statements. Loops test at their foot, which saves a jump in each pass.

use super::{Compiler, Jumps, Loop};
use crate::bytecode::{Growth, Op, Register};
use crate::error::{Position, Result};
use crate::syntax::tree::{
    Arithmetic, Assignment, Expr, Link, Operator, Statement, StatementKind, Variable,
};
use crate::value::{Value, text};

impl Compiler {
    pub(super) fn statements(&mut self, body: &[Statement]) -> Result<()> {
        let (mark, outer) = (self.in_use, self.at);
        for statement in body {
            self.at = statement.at;
            self.statement(&statement.kind)?;
            self.in_use = mark;
        }
        self.at = outer;
        Ok(())
    }

    fn statement(&mut self, statement: &StatementKind) -> Result<()> {
        match statement {
            StatementKind::Evaluate(expression) => {
                let value = self.value(expression)?;
                if value < 0 && !matches!(self.program.ops.last(), Some(Op::Print { .. })) {
                    self.clear(value);
                }
            }
            StatementKind::Return(expression) => {
                let value = self.value(expression)?;
                self.emit(Op::End { signal: false, value });
            }
            StatementKind::Assign(assignment) if assignment.path.is_empty() => {
                self.assign(assignment)?
            }
            StatementKind::Assign(assignment) => self.assign_at_path(assignment)?,
            StatementKind::If(arms, otherwise) => {
                self.perhaps(|c| c.if_statement(arms, otherwise))?
            }
            StatementKind::While(condition, body) => {
                let mut repeats = Jumps::new();
                let (top, breaks) = self.loop_body(None, body)?;
                self.branch(condition, true, &mut repeats)?;
                self.aim(&repeats, top);
                self.land(&breaks);
            }
            StatementKind::For(variable, items, body) => {
                self.for_statement(*variable, items, body)?
            }
            StatementKind::Break | StatementKind::Continue => {
                let jump = self.jump();
                let inner = self.loops.last_mut().expect("the parser saw a loop");
                let is_break = matches!(statement, StatementKind::Break);
                if is_break { &mut inner.breaks } else { &mut inner.continues }.push(jump);
            }
        }
        Ok(())
    }

    fn clear(&mut self, to: Register) {
        let from = self.constant(Value::NULL);
        self.emit(Op::Move { to, from });
    }

    fn if_statement(
        &mut self,
        arms: &[(Expr, Vec<Statement>)],
        otherwise: &[Statement],
    ) -> Result<()> {
        let mut ends = Jumps::new();
        for (index, (condition, body)) in arms.iter().enumerate() {
            let mut skips = Jumps::new();
            self.branch(condition, false, &mut skips)?;
            self.perhaps(|compiler| compiler.statements(body))?;
            if index + 1 < arms.len() || !otherwise.is_empty() {
                ends.push(self.jump());
            }
            self.land(&skips);
        }
        self.statements(otherwise)?;
        self.land(&ends);
        Ok(())
    }

    /// Compiles a loop up to its test. Returns where the body starts, and its `break`s.
    fn loop_body(
        &mut self,
        variable: Option<Variable>,
        body: &[Statement],
    ) -> Result<(usize, Jumps)> {
        let entry = self.jump();
        self.loops.push(Loop { breaks: Jumps::new(), continues: vec![entry] });
        self.perhaps(|compiler| {
            variable.into_iter().for_each(|variable| compiler.mark_set(variable));
            compiler.statements(body)
        })?;
        let Loop { breaks, continues } = self.loops.pop().unwrap_or_default();
        self.land(&continues);
        Ok((entry + 1, breaks))
    }

    fn for_statement(&mut self, name: Variable, items: &Expr, body: &[Statement]) -> Result<()> {
        let (variable, state) = (name as Register, self.temporary());
        self.temporary();
        self.temporary();
        let mark = self.in_use;
        let next = match items {
            Expr::Call(function, args, at) if text::of(function) == "range" && args.len() <= 3 => {
                let args = self.value_list(args)?;
                self.emit_at(Op::RangeStart { state, args }, *at);
                Op::RangeNext { variable, state, by: 0 }
            }
            _ => {
                let items = self.value(items)?;
                self.emit(Op::EachStart { state, items });
                Op::EachNext { variable, state, by: 0 }
            }
        };
        self.in_use = mark;
        let (top, breaks) = self.loop_body(Some(name), body)?;
        let repeat = self.emit(next);
        self.aim(&[repeat], top);
        self.land(&breaks);
        if matches!(next, Op::EachNext { .. }) {
            self.clear(state);
        }
        Ok(())
    }

    fn assign(&mut self, assignment: &Assignment) -> Result<()> {
        let variable = assignment.variable as Register;
        match (assignment.update, &assignment.value) {
            (Some(operator), value) => {
                self.require(assignment.variable, self.at);
                let right = self.value(value)?;
                self.arithmetic(operator, variable, variable, right, assignment.operator_at);
            }
            (None, Expr::Chain(first, links))
                if let Expr::Variable(first, at) = **first
                    && first == assignment.variable
                    && let [head, middle @ .., last] = links.as_slice()
                    && links.iter().all(is_addition) =>
            {
                self.require(first, at);
                let mark = self.in_use;
                let right = self.value(&head.right)?;
                let sum = self.result(mark, None);
                self.emit_at(Op::AddFirst { to: sum, variable, right }, head.at);
                let left = self.links(sum, middle, mark, None)?;
                let right = self.value(&last.right)?;
                self.emit_at(Op::AddLast { variable, left, right }, last.at);
            }
            (None, value) => self.value_into(value, variable)?,
        }
        self.mark_set(assignment.variable);
        Ok(())
    }

    fn assign_at_path(&mut self, assignment: &Assignment) -> Result<()> {
        let Assignment { variable: name, path, update, value, operator_at } = assignment;
        let keys = path.iter().map(|step| self.value(&step.key)).collect::<Result<Vec<_>>>()?;
        let value = match (*update, value) {
            (Some(operator), _) => {
                let left = self.read_again(assignment, &keys);
                let right = self.value(value)?;
                if operator == Arithmetic::Add {
                    self.grow(Growth::Add, *name, keys, [left, right], *operator_at);
                    return Ok(());
                }
                self.arithmetic(operator, left, left, right, *operator_at);
                left
            }
            (None, Expr::Chain(first, links))
                if let [link] = links.as_slice()
                    && is_addition(link)
                    && self.is_set[*name] =>
            {
                let operands = [self.value(first)?, self.value(&link.right)?];
                self.grow(Growth::Add, *name, keys, operands, link.at);
                return Ok(());
            }
            (None, Expr::Call(function, args, at))
                if let ("push", [items, item]) = (text::of(function), args.as_slice())
                    && self.is_set[*name] =>
            {
                let operands = [self.value(items)?, self.value(item)?];
                self.grow(Growth::Push, *name, keys, operands, *at);
                return Ok(());
            }
            (None, _) => self.value(value)?,
        };
        let variable = self.require(*name, self.at);
        let store = match *keys.as_slice() {
            [key] => Op::Store { variable, key, value },
            _ => Op::StoreAtPath { variable, keys: self.list(&keys), value },
        };
        self.emit_at(store, path[0].at);
        Ok(())
    }

    /// Reads the place that `+=` and its like update, keeping `keys` for the write.
    fn read_again(&mut self, assignment: &Assignment, keys: &[Register]) -> Register {
        let mut from = self.require(assignment.variable, self.at);
        let (to, spare) = (self.temporary(), self.temporary());
        for (step, &key) in assignment.path.iter().zip(keys) {
            if key < 0 {
                self.emit(Op::Copy { to: spare, from: key });
            }
            self.access(step, to, from, if key < 0 { spare } else { key });
            from = to;
        }
        to
    }

    fn grow(
        &mut self,
        growth: Growth,
        name: Variable,
        mut keys: Vec<Register>,
        sides: [Register; 2],
        at: Position,
    ) {
        keys.extend(sides);
        let operands = self.list(&keys);
        self.emit_at(Op::GrowAtPath { growth, variable: name as Register, operands }, at);
    }
}

fn is_addition(link: &Link) -> bool {
    link.operator == Operator::Arithmetic(Arithmetic::Add)
}
