//! Source text to tokens, one at a time.

use super::tree::{Arithmetic, Operator, Order};
use crate::error::{Error, Position, Result, error};
use crate::value::{Value, text};
use crate::{bytes, escape, number};
use std::fmt::Display;

pub enum Kind {
    End,
    Name,
    Keyword,
    /// A number or a string.
    Literal(Value),
    Binary(Operator),
    /// `||` if true, else `&&`.
    Logic(bool),
    /// `=`, or `+=` and its like.
    Assign(Option<Arithmetic>),
    /// `++` or `--` at the end of a statement.
    Count(Arithmetic),
    Punctuation(u8),
}

pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub at: Position,
}

impl Token<'_> {
    pub fn end(&self) -> Position {
        self.at + self.text.len() as Position
    }

    /// The token as messages name it.
    pub fn describe(&self) -> String {
        let class = match &self.kind {
            Kind::End => return "Eof".into(),
            Kind::Literal(value) => match value.as_number() {
                Some(number) => return format!("Num({number:?})"),
                None => return format!("Str({:?})", text::of(value)),
            },
            Kind::Name => "Ident",
            Kind::Keyword => "Kw",
            _ => "Op",
        };
        format!("{class}(\"{}\")", self.text)
    }
}

pub fn syntax_error(cause: impl Display, at: Position) -> Error {
    error!("syntax error: {cause}").at(at)
}

pub struct Lexer<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0 }
    }

    pub fn next(&mut self) -> Result<Token<'a>> {
        let previous_end = self.at;
        self.skip_blanks()?;
        let start = self.at;
        let kind = match self.rest() {
            [] => Kind::End,
            [b'0'..=b'9', ..] => self.number()?,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => self.word(),
            &[quote @ (b'"' | b'\''), ..] => self.string(quote)?,
            _ => self.symbol(start == previous_end)?,
        };
        Ok(Token { kind, text: &self.source[start..self.at], at: start as Position })
    }

    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn skip_to(&mut self, one: u8, other: u8) {
        self.at += bytes::run_until(self.rest(), |word| {
            bytes::marks_equal(word, one) | bytes::marks_equal(word, other)
        });
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\r' | b'\n', ..] => self.at += 1,
                // A byte-order mark.
                [0xEF, 0xBB, 0xBF, ..] => self.at += 3,
                [b'#', ..] | [b'/', b'/', ..] => self.skip_to(b'\n', b'\n'),
                [b'/', b'*', ..] => match self.source[self.at + 2..].find("*/") {
                    Some(length) => self.at += length + 4,
                    None => return Err(syntax_error("unterminated comment", self.at as Position)),
                },
                _ => return Ok(()),
            }
        }
    }

    fn word(&mut self) -> Kind {
        let start = self.at;
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match &self.source[start..self.at] {
            "let" | "if" | "else" | "while" | "for" | "in" | "return" | "true" | "false"
            | "null" => Kind::Keyword,
            _ => Kind::Name,
        }
    }

    fn number(&mut self) -> Result<Kind> {
        let start = self.at;
        self.skip_while(|byte| byte.is_ascii_digit() || byte == b'.');
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
            self.rest()
        {
            self.at += 2;
            self.skip_while(|byte| byte.is_ascii_digit() || byte == b'.');
        }
        let digits = &self.source[start..self.at];
        match number::parse(digits)? {
            Some(number) => Ok(Kind::Literal(Value::number(number))),
            None => Err(syntax_error(format_args!("bad number {digits}"), start as Position)),
        }
    }

    fn string(&mut self, quote: u8) -> Result<Kind> {
        let start = self.at as Position;
        let mut built = Vec::new();
        self.at += 1;
        loop {
            let from = self.at;
            self.skip_to(quote, b'\\');
            bytes::append(&mut built, &self.source.as_bytes()[from..self.at])?;
            match self.rest() {
                [] => return Err(syntax_error("unterminated string", start)),
                [b'\\', rest @ ..] => {
                    let (character, length) = escape::read(rest)
                        .map_err(|_| syntax_error("bad escape", self.at as Position))?;
                    bytes::append(&mut built, character.encode_utf8(&mut [0; 4]).as_bytes())?;
                    self.at += 1 + length;
                }
                _ => {
                    self.at += 1;
                    return Ok(Kind::Literal(Value::built_text(built)?));
                }
            }
        }
    }

    fn symbol(&mut self, touches_previous: bool) -> Result<Kind> {
        let rest = self.rest();
        let arithmetic = match rest[0] {
            b'+' => Some(Arithmetic::Add),
            b'-' => Some(Arithmetic::Subtract),
            b'*' => Some(Arithmetic::Multiply),
            b'/' => Some(Arithmetic::Divide),
            b'%' => Some(Arithmetic::Remainder),
            _ => None,
        };
        let order = |order| Kind::Binary(Operator::Order(order));
        let (length, kind) = match (rest, arithmetic) {
            ([_, b'=', ..], Some(_)) => (2, Kind::Assign(arithmetic)),
            ([b'+', b'+', after @ ..] | [b'-', b'-', after @ ..], Some(operator))
                if touches_previous && ends_statement(after) =>
            {
                (2, Kind::Count(operator))
            }
            (_, Some(operator)) => (1, Kind::Binary(Operator::Arithmetic(operator))),
            (&[first @ (b'=' | b'!'), b'=', ref after @ ..], _) => (
                2 + usize::from(after.starts_with(b"=")),
                Kind::Binary(Operator::Equal(first == b'=')),
            ),
            ([b'=', ..], _) => (1, Kind::Assign(None)),
            ([b'<', b'=', ..], _) => (2, order(Order::AtMost)),
            ([b'>', b'=', ..], _) => (2, order(Order::AtLeast)),
            ([b'<', ..], _) => (1, order(Order::Less)),
            ([b'>', ..], _) => (1, order(Order::Greater)),
            ([b'&', b'&', ..], _) => (2, Kind::Logic(false)),
            ([b'|', b'|', ..], _) => (2, Kind::Logic(true)),
            (
                &[
                    mark @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':' | b';' | b'.'
                    | b'!' | b'?'),
                    ..,
                ],
                _,
            ) => (1, Kind::Punctuation(mark)),
            _ => {
                let character = self.source[self.at..].chars().next().unwrap_or_default();
                return Err(syntax_error(
                    format_args!("unexpected character '{character}'"),
                    self.at as Position,
                ));
            }
        };
        self.at += length;
        Ok(kind)
    }
}

/// Anywhere else, `a--b` is `a - (-b)`.
fn ends_statement(after: &[u8]) -> bool {
    let next = after.iter().find(|byte| !b" \t".contains(byte));
    next.is_none_or(|byte| b"\r\n;}#/".contains(byte))
}
