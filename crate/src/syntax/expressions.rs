//! Tokens to expressions. Arrays and objects of literals become literals themselves.

use super::lexer::{Kind, syntax_error};
use super::parser::Parser;
use super::tree::{Arithmetic, Expr, Link, Operator, Prefix, Step};
use crate::error::{Position, Result};
use crate::value::{Object, Value};
use crate::{meter, number};

/// How tightly a binary operator binds; 0 for any other token.
fn precedence(kind: &Kind) -> u8 {
    match kind {
        Kind::Logic(true) => 1,
        Kind::Logic(false) => 2,
        Kind::Binary(Operator::Equal(_)) => 3,
        Kind::Binary(Operator::Order(_)) => 4,
        Kind::Binary(Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract)) => 5,
        Kind::Binary(Operator::Arithmetic(_)) => 6,
        _ => 0,
    }
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.accept(b'?')? {
                return Ok(condition);
            }
            let if_true = parser.expression()?;
            parser.expect(b':')?;
            Ok(Expr::Choice(Box::new([condition, if_true, parser.expression()?])))
        })
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Expr> {
        let mut left = self.prefixed()?;
        while precedence(&self.token.kind) > floor {
            let token = self.advance()?;
            let right = self.binary(precedence(&token.kind))?;
            left = join(left, &token.kind, right, token.at)?;
            self.check_chain(&token.kind)?;
        }
        Ok(left)
    }

    fn prefixed(&mut self) -> Result<Expr> {
        let mut prefixes = Vec::new();
        loop {
            let prefix = match self.token.kind {
                Kind::Punctuation(b'!') => Prefix::Not,
                Kind::Binary(Operator::Arithmetic(Arithmetic::Subtract)) => Prefix::Minus,
                _ => break,
            };
            meter::push(&mut prefixes, (prefix, self.advance()?.at))?;
        }
        let operand = self.accessed()?;
        self.check_after(&operand)?;
        prefixes.reverse();
        Ok(match (&operand, prefixes.as_slice()) {
            (_, []) => operand,
            (Expr::Literal(value), [(Prefix::Minus, _)]) if value.as_number().is_some() => {
                Expr::Literal(Value::number(-value.float()))
            }
            _ => Expr::Prefixed(Box::new(operand), prefixes),
        })
    }

    fn accessed(&mut self) -> Result<Expr> {
        let mut root = self.primary()?;
        let mut path = Vec::new();
        loop {
            let at = self.token.at;
            if self.accept(b'[')? {
                meter::push(&mut path, Step { key: self.expression()?, dotted: false, at })?;
                self.expect(b']')?;
            } else if self.accept(b'.')? {
                let name = self.word("member name")?;
                if let (&Expr::BareSelf(at), []) = (&root, path.as_slice()) {
                    root = match self.accept(b'(')? {
                        true => Expr::Method(name, self.list(b')')?, at),
                        false => Expr::Field(name, at),
                    };
                } else if self.sees(b'(') {
                    return Err(syntax_error("method calls are only supported on self", at));
                } else {
                    meter::push(&mut path, Step { key: Expr::Literal(name), dotted: true, at })?;
                }
            } else {
                return Ok(if path.is_empty() { root } else { Expr::Access(Box::new(root), path) });
            }
        }
    }

    fn word(&mut self, what: &str) -> Result<Value> {
        match self.token.kind {
            Kind::Name | Kind::Keyword => Value::text(self.advance()?.text),
            _ => Err(self.expected(what)),
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let token = self.advance()?;
        Ok(match (token.kind, token.text) {
            (Kind::Literal(value), digits) => {
                if let Some(number) = value.as_number() {
                    number::check_written(digits, number).map_err(|error| error.at(token.at))?;
                }
                Expr::Literal(value)
            }
            (Kind::Keyword, "true") => Expr::Literal(Value::TRUE),
            (Kind::Keyword, "false") => Expr::Literal(Value::FALSE),
            (Kind::Keyword, "null") => Expr::Literal(Value::NULL),
            (Kind::Name, name) if self.accept(b'(')? => {
                Expr::Call(Value::text(name)?, self.list(b')')?, token.at)
            }
            (Kind::Name, "self") => Expr::BareSelf(token.at),
            (Kind::Name, name) => Expr::Variable(self.variable(name)?, token.at),
            (Kind::Punctuation(b'('), _) => {
                let inner = self.expression()?;
                self.expect(b')')?;
                inner
            }
            (Kind::Punctuation(b'['), _) => array(self.list(b']')?, token.at)?,
            (Kind::Punctuation(b'{'), _) => object(self.pairs()?, token.at)?,
            (kind, _) => return Err(Self::unexpected(&super::lexer::Token { kind, ..token })),
        })
    }

    /// Items with commas between, and perhaps one after, up to and including `close`.
    fn separated(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while !self.accept(close)? {
            item(self)?;
            if !self.sees(close) {
                self.expect(b',')?;
            }
        }
        Ok(())
    }

    fn list(&mut self, close: u8) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        self.separated(close, |parser| meter::push(&mut items, parser.expression()?))?;
        Ok(items)
    }

    fn pairs(&mut self) -> Result<Vec<Expr>> {
        let mut pairs = Vec::new();
        self.separated(b'}', |parser| {
            let key = match &parser.token.kind {
                Kind::Literal(key) if key.as_text().is_some() => (key.clone(), parser.advance()?).0,
                _ => parser.word("object key")?,
            };
            parser.expect(b':')?;
            meter::push(&mut pairs, Expr::Literal(key))?;
            meter::push(&mut pairs, parser.expression()?)
        })?;
        Ok(pairs)
    }
}

fn join(mut left: Expr, operator: &Kind, right: Expr, at: Position) -> Result<Expr> {
    match (&mut left, operator) {
        (Expr::Chain(_, links), &Kind::Binary(operator)) => {
            meter::push(links, Link { operator, right, at })?
        }
        (_, &Kind::Binary(operator)) => {
            left = Expr::Chain(Box::new(left), vec![Link { operator, right, at }])
        }
        (Expr::Logic { stops_at, operands }, Kind::Logic(is_or)) if stops_at == is_or => {
            meter::push(operands, right)?
        }
        _ => {
            left = Expr::Logic {
                stops_at: matches!(operator, Kind::Logic(true)),
                operands: vec![left, right],
            }
        }
    }
    Ok(left)
}

fn literal(expression: &Expr) -> Option<&Value> {
    if let Expr::Literal(value) = expression { Some(value) } else { None }
}

fn literals(items: &[Expr]) -> Option<Vec<Value>> {
    items.iter().map(|item| literal(item).cloned()).collect()
}

fn array(items: Vec<Expr>, at: Position) -> Result<Expr> {
    Ok(match literals(&items) {
        Some(values) => Expr::Literal(Value::array(values)?),
        None => Expr::Array(items, at),
    })
}

fn object(pairs: Vec<Expr>, at: Position) -> Result<Expr> {
    let Some(values) = literals(&pairs) else { return Ok(Expr::Object(pairs, at)) };
    let mut object = Object::with_capacity(values.len() / 2)?;
    for [key, value] in values.as_chunks().0 {
        object.insert(key, value.clone())?;
    }
    Ok(Expr::Literal(Value::object(object)?))
}
