//! Tokens to statements.

use super::habits;
use super::lexer::{Kind, Lexer, Token, syntax_error};
use super::tree::{Assignment, Cell, Expr, Statement, StatementKind, Variable};
use crate::error::{Error, Result};
use crate::limits::SOURCE_DEPTH;
use crate::meter;
use crate::value::{Object, Value, text};

/// `bound` has the variables that earlier cells left.
pub fn parse(source: &str, bound: &Object) -> Result<Cell> {
    let mut lexer = Lexer::new(source);
    let token = lexer.next()?;
    let mut parser = Parser {
        source,
        lexer,
        token,
        previous_end: 0,
        names: Object::default(),
        bound,
        assigned: Vec::new(),
        depth: 0,
        in_loop: false,
    };
    let body = parser.statements(|parser| matches!(parser.token.kind, Kind::End));
    let body = body.map_err(|error| error.at(parser.token.at))?;
    // The last statement gives the cell's value.
    habits::check_unused(&body[..body.len().saturating_sub(1)])?;
    Ok(Cell { body, names: parser.names.entries().iter().map(|(name, _)| name.clone()).collect() })
}

pub(super) struct Parser<'a> {
    pub source: &'a str,
    lexer: Lexer<'a>,
    pub token: Token<'a>,
    /// Where the token before `token` ends.
    pub previous_end: usize,
    /// A variable is the index of its name's entry.
    names: Object,
    bound: &'a Object,
    /// For each variable that the cell has assigned so far, whether it may hold a number.
    assigned: Vec<Option<bool>>,
    depth: usize,
    in_loop: bool,
}

impl<'a> Parser<'a> {
    /// Moves on, and returns the token that was current.
    pub fn advance(&mut self) -> Result<Token<'a>> {
        // The tree grows by a bounded amount with each token.
        meter::reserve(0)?;
        self.previous_end = self.token.end() as usize;
        Ok(std::mem::replace(&mut self.token, self.lexer.next()?))
    }

    pub fn sees(&self, mark: u8) -> bool {
        matches!(self.token.kind, Kind::Punctuation(found) if found == mark)
    }

    pub fn accept(&mut self, mark: u8) -> Result<bool> {
        Ok(self.sees(mark) && self.advance().map(|_| true)?)
    }

    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if self.accept(mark)? {
            Ok(())
        } else {
            Err(self.expected(&format!("'{}'", char::from(mark))))
        }
    }

    fn accept_word(&mut self, word: &str) -> Result<bool> {
        Ok(self.token.text == word && self.advance().map(|_| true)?)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        syntax_error(format_args!("expected {what}, got {}", self.token.describe()), self.token.at)
    }

    #[cold]
    pub fn unexpected(token: &Token) -> Error {
        syntax_error(format_args!("unexpected token {}", token.describe()), token.at)
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == SOURCE_DEPTH {
            return Err(syntax_error("expression nesting too deep", self.token.at));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn variable(&mut self, name: &str) -> Result<Variable> {
        let name = Value::text(name)?;
        if let Some(known) = self.names.find(&name)? {
            return Ok(known);
        }
        self.names.add(name, Value::NULL)?;
        meter::push(&mut self.assigned, None)?;
        Ok(self.names.entries().len() - 1)
    }

    /// Whether the variable `name` may hold a number here. `None` if nothing has assigned it.
    pub fn holds_number(&self, name: &str) -> Result<Option<bool>> {
        let name = Value::text(name)?;
        let assigned = self.names.find(&name)?.and_then(|variable| self.assigned[variable]);
        Ok(assigned.or(self.bound.get(&name)?.map(|value| value.as_number().is_some())))
    }

    fn new_variable(&mut self, what: &str) -> Result<Variable> {
        if !matches!(self.token.kind, Kind::Name) {
            return Err(self.expected(what));
        }
        let name = self.advance()?.text;
        self.variable(name)
    }

    fn statements(&mut self, ends: impl Fn(&Self) -> bool) -> Result<Vec<Statement>> {
        let mut body = Vec::new();
        while !ends(self) {
            if !self.accept(b';')? {
                let at = self.token.at;
                meter::push(&mut body, Statement { kind: self.statement()?, at })?;
            }
        }
        Ok(body)
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        self.expect(b'{')?;
        let body = self.nested(|parser| parser.statements(|parser| parser.sees(b'}')))?;
        self.advance()?;
        habits::check_unused(&body)?;
        Ok(body)
    }

    fn loop_body(&mut self) -> Result<Vec<Statement>> {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let body = self.block();
        self.in_loop = outer;
        body
    }

    fn condition(&mut self) -> Result<Expr> {
        self.expect(b'(')?;
        let condition = self.expression()?;
        self.expect(b')')?;
        Ok(condition)
    }

    fn statement(&mut self) -> Result<StatementKind> {
        if !matches!(self.token.kind, Kind::Keyword) {
            self.simple_statement()
        } else if self.accept_word("let")? {
            self.declaration()
        } else if self.accept_word("if")? {
            self.if_statement()
        } else if self.accept_word("while")? {
            Ok(StatementKind::While(self.condition()?, self.loop_body()?))
        } else if self.accept_word("for")? {
            self.for_statement()
        } else if self.accept_word("return")? {
            Ok(StatementKind::Return(self.expression()?))
        } else {
            self.simple_statement()
        }
    }

    fn declaration(&mut self) -> Result<StatementKind> {
        let variable = self.new_variable("name after let")?;
        if !matches!(self.token.kind, Kind::Assign(None)) {
            return Err(self.expected("'='"));
        }
        self.assignment(Expr::Variable(variable, self.token.at))
    }

    fn if_statement(&mut self) -> Result<StatementKind> {
        let mut arms = Vec::new();
        loop {
            meter::push(&mut arms, (self.condition()?, self.block()?))?;
            if !self.accept_word("else")? {
                return Ok(StatementKind::If(arms, Vec::new()));
            }
            if !self.accept_word("if")? {
                return Ok(StatementKind::If(arms, self.block()?));
            }
        }
    }

    fn for_statement(&mut self) -> Result<StatementKind> {
        self.expect(b'(')?;
        self.accept_word("let")?;
        let mut variable = self.new_variable("loop variable")?;
        if matches!(self.name_of(variable), "const" | "var")
            && matches!(self.token.kind, Kind::Name)
        {
            variable = self.new_variable("loop variable")?;
        }
        if !self.accept_word("in")? && !self.accept_word("of")? {
            return Err(self.expected("'in'"));
        }
        let items = self.expression()?;
        self.expect(b')')?;
        self.assigned[variable] = Some(true);
        Ok(StatementKind::For(variable, items, self.loop_body()?))
    }

    fn name_of(&self, variable: Variable) -> &str {
        text::of(&self.names.entries()[variable].0)
    }

    /// `break`, `continue`, `const` and `var` are not reserved: cells may name variables so.
    fn simple_statement(&mut self) -> Result<StatementKind> {
        let expression = self.expression()?;
        if matches!(self.token.kind, Kind::Assign(_) | Kind::Count(_)) {
            return self.assignment(expression);
        }
        if let Expr::Variable(variable, _) = expression {
            match self.name_of(variable) {
                "break" if self.in_loop => return Ok(StatementKind::Break),
                "continue" if self.in_loop => return Ok(StatementKind::Continue),
                "const" | "var" if matches!(self.token.kind, Kind::Name) => {
                    return self.nested(Self::simple_statement);
                }
                _ => {}
            }
        }
        Ok(StatementKind::Evaluate(expression))
    }

    fn assignment(&mut self, target: Expr) -> Result<StatementKind> {
        let (root, path) = match target {
            Expr::Access(root, path) => (*root, path),
            root => (root, Vec::new()),
        };
        let variable = match root {
            Expr::Variable(variable, _) => variable,
            Expr::Field(_, at) | Expr::BareSelf(at) => {
                return Err(syntax_error("cannot assign to self or its fields; call a method", at));
            }
            _ => return Err(Self::unexpected(&self.token)),
        };
        let operator = self.advance()?;
        let (update, value) = match operator.kind {
            Kind::Count(update) => (Some(update), Expr::Literal(Value::number(1.0))),
            Kind::Assign(update) => (update, self.expression()?),
            _ => return Err(Self::unexpected(&operator)),
        };
        let operator_at = operator.at;
        if path.is_empty() {
            // An assignment in a branch may not happen, so a number is not forgotten.
            let was_number = self.assigned[variable] == Some(true);
            self.assigned[variable] = Some(was_number || habits::may_be_number(&value));
        }
        Ok(StatementKind::Assign(Box::new(Assignment {
            variable,
            path,
            update,
            value,
            operator_at,
        })))
    }
}
