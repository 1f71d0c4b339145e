//! Habits from Python and JavaScript that would parse here with another meaning. Each is a syntax
//! error that says what to write.

use super::lexer::{Kind, Lexer, syntax_error};
use super::parser::Parser;
use super::tree::{Expr, Operator, Statement, StatementKind};
use crate::builtins::Builtin;
use crate::error::{Position, Result};
use crate::value::text;

/// Python's functions that give a number. After `//` they are code, though a cell has none of them.
const PYTHON_NUMBERS: [&str; 6] = ["ceil", "float", "int", "pow", "round", "sum"];

impl Parser<'_> {
    /// Checks what follows `operand` on its line. Statements need no separator, so `return a and b`
    /// and `x = "a" "b"` would otherwise end after their first operand.
    #[inline(never)] // Its locals would sit in every frame of the recursive descent.
    pub fn check_after(&self, operand: &Expr) -> Result<()> {
        let gap = &self.source[self.previous_end..self.token.at as usize];
        let line = gap.split('\n').next().unwrap_or_default().trim_start_matches([' ', '\t']);
        if let Some(rest) = line.strip_prefix("//")
            && may_be_number(operand)
            && self.reads_as_divisor(operand, rest, gap.starts_with("//"))?
        {
            let at = self.previous_end + gap.find("//").unwrap_or_default();
            let advice =
                "'//' is not division: write floor(a / b), or start a comment here with '#'";
            return Err(syntax_error(advice, at as Position));
        }
        if gap.contains('\n') {
            return Ok(());
        }
        let literal = if let Expr::Literal(value) = operand { Some(value) } else { None };
        let advice = match (&self.token.kind, self.token.text) {
            (Kind::Name, "and") => "write '&&' for 'and'",
            (Kind::Name, "or") => "write '||' for 'or'",
            (Kind::Name, "is") => "write '==' for 'is', and '!=' for 'is not'",
            (Kind::Name, "not") => "write !contains(b, a) for 'a not in b'",
            (Kind::Name, _)
                if gap.is_empty() && literal.is_some_and(|v| v.as_number().is_some()) =>
            {
                "write a number in decimal digits, with no '_', prefix or unit"
            }
            (Kind::Literal(next), _) if next.as_text().is_some() => match operand {
                Expr::Literal(value) if value.as_text().is_some() => {
                    "join strings with '+'; one pair of quotes may span lines"
                }
                Expr::Variable(..) if gap.is_empty() => {
                    "a string takes no prefix; join text and values with '+'"
                }
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        Err(syntax_error(advice, self.token.at))
    }

    /// Refuses `a == b == c`, once `operator` has its operands.
    #[inline(never)]
    pub fn check_chain(&self, operator: &Kind) -> Result<()> {
        let is_equality = |kind: &Kind| matches!(kind, Kind::Binary(Operator::Equal(_)));
        if is_equality(operator) && is_equality(&self.token.kind) {
            let advice = "comparisons do not chain: write a == b && b == c";
            return Err(syntax_error(advice, self.token.at));
        }
        Ok(())
    }

    /// Whether the text after `//` is code that could give a number, and not prose. It is code if
    /// all its names are known or spelled as only code is, and no two operands meet. `touches`: no
    /// blank stands between `dividend` and `//`.
    fn reads_as_divisor(&self, dividend: &Expr, rest: &str, touches: bool) -> Result<bool> {
        if let Some(after) = rest.strip_prefix('=') {
            return Ok(!after.starts_with(['=', '>']));
        }
        // After a literal, a name of any spelling is more likely a unit or a label: `5 // m`.
        let is_computed = !matches!(dividend, Expr::Literal(_));
        let is_tight = touches && !rest.starts_with([' ', '\t']);
        let is_code = |name: &str| is_computed && (is_tight || is_spelled_as_code(name));
        let mut lexer = Lexer::new(rest);
        let (mut previous, mut after_operand) = ("", false);
        let Ok(mut token) = lexer.next() else { return Ok(false) };
        while !matches!(token.kind, Kind::End | Kind::Punctuation(b';' | b'{' | b'}')) {
            let Ok(next) = lexer.next() else { return Ok(false) };
            let is_first = previous.is_empty();
            let is_operand = match &token.kind {
                Kind::Literal(value) if is_first && value.as_number().is_none() => {
                    return Ok(false);
                }
                Kind::Literal(_) => true,
                // Python's `1_000`, `.5` and `2 ** n`.
                Kind::Name if after_operand && is_digit_group(token.text) => {
                    after_operand = false;
                    true
                }
                _ if token.text == "." && is_first && next.text.bytes().all(is_digit) => false,
                _ if token.text == "*" && previous == "*" => false,
                // Python's `a // 2 if b else c`.
                _ if after_operand && matches!(token.text, "if" | "else" | "and" | "or") => false,
                Kind::Keyword if matches!(token.text, "true" | "false" | "null") && !is_first => {
                    true
                }
                Kind::Name | Kind::Keyword => {
                    let known = match (previous, next.text) {
                        (".", _) | (",", ":") => true,
                        (_, ".") if matches!(token.text, "self" | "math" | "Math") => true,
                        (_, "(") if PYTHON_NUMBERS.contains(&token.text) => true,
                        (_, "(") if Builtin::named(token.text).is_some() => true,
                        // `count(a)` and `box[0]`, but not `count (roughly)`.
                        (_, "(" | "[") if is_computed && next.at == token.end() => true,
                        (_, "(") => false,
                        (_, "." | "[") => self.holds_number(token.text)?.is_some(),
                        _ => match self.holds_number(token.text)? {
                            Some(is_number) => is_number || !is_first,
                            None => is_code(token.text),
                        },
                    };
                    if !known {
                        return Ok(false);
                    }
                    true
                }
                _ if !after_operand && !matches!(token.text, "(" | "[" | ")" | "]" | "-" | "!") => {
                    return Ok(false);
                }
                _ => false,
            };
            if is_operand && after_operand {
                return Ok(false);
            }
            after_operand = is_operand || matches!(token.text, ")" | "]");
            (previous, token) = (token.text, next);
        }
        // An operator or a comma may carry the code on to the next line; "5%" and "3?" are prose.
        Ok(after_operand || matches!(previous, "," | "+" | "*" | "&&" | "||"))
    }
}

/// Whether `name` is no word of prose: `m`, `page_size`, `pageSize` or `n2`.
fn is_spelled_as_code(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.len() == 1
        || bytes.iter().any(|&byte| byte == b'_' || is_digit(byte))
        || bytes.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_digit()
}

/// Whether `name` is the `_000` of `1_000`.
fn is_digit_group(name: &str) -> bool {
    name.starts_with('_') && name.bytes().all(|byte| byte == b'_' || is_digit(byte))
}

/// False if `expression` surely gives something else.
pub fn may_be_number(expression: &Expr) -> bool {
    match expression {
        Expr::Literal(value) => value.as_number().is_some(),
        Expr::Array(..) | Expr::Object(..) | Expr::Logic { .. } => false,
        Expr::Call(name, ..) => {
            matches!(text::of(name), "abs" | "floor" | "get" | "len" | "max" | "min" | "num")
        }
        _ => true,
    }
}

/// Refuses a `push` or `sort` among `statements`, whose values nothing reads.
pub fn check_unused(statements: &[Statement]) -> Result<()> {
    for statement in statements {
        if let StatementKind::Evaluate(Expr::Call(name, _, at)) = &statement.kind {
            let advice = match text::of(name) {
                "push" => "push() gives a new array and changes nothing: write a = push(a, value)",
                "sort" => "sort() gives a new array and changes nothing: write a = sort(a)",
                _ => continue,
            };
            return Err(syntax_error(advice, *at));
        }
    }
    Ok(())
}
