//! The builtins that only compute. `print`, `push` and `return_result` are instructions.

mod collections;
mod numbers;
mod strings;

pub use numbers::Range;

use crate::error::Result;
use crate::machine::Args;
use crate::value::Value;

#[derive(Clone, Copy)]
pub enum Builtin {
    Abs,
    Contains,
    Floor,
    Get,
    Join,
    Keys,
    Len,
    Lower,
    Max,
    Min,
    Num,
    Range,
    Slice,
    Sort,
    Split,
    Str,
    Upper,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "abs" => Self::Abs,
            "contains" => Self::Contains,
            "floor" => Self::Floor,
            "get" => Self::Get,
            "join" => Self::Join,
            "keys" => Self::Keys,
            "len" => Self::Len,
            "lower" => Self::Lower,
            "max" => Self::Max,
            "min" => Self::Min,
            "num" => Self::Num,
            "range" => Self::Range,
            "slice" => Self::Slice,
            "sort" => Self::Sort,
            "split" => Self::Split,
            "str" => Self::Str,
            "upper" => Self::Upper,
            _ => return None,
        })
    }
}

/// The most arguments that the function `name` takes, and how to call it. The others take any
/// number or check it themselves.
pub fn usage(name: &str) -> Option<(usize, &'static str)> {
    Some(match name {
        "abs" => (1, "abs(number)"),
        "contains" => (2, "contains(container, item)"),
        "floor" => (1, "floor(number)"),
        "join" => (2, "join(array, separator)"),
        "keys" => (1, "keys(object)"),
        "len" => (1, "len(value)"),
        "lower" => (1, "lower(string)"),
        "num" => (1, "num(value), which reads decimal digits"),
        "range" => (3, "range(start, end, step)"),
        "return_result" => (1, "return_result(value), with several values in an array or object"),
        "slice" => (3, "slice(sequence, start, end), which has no step"),
        "sort" => (1, "sort(array), which ascends; for descending order, read sorted[-1 - i]"),
        "split" => (2, "split(string, separator), which splits at every separator"),
        "str" => (1, "str(value)"),
        "upper" => (1, "upper(string)"),
        _ => return None,
    })
}

#[inline]
pub fn call(builtin: Builtin, args: Args) -> Result<Value> {
    match builtin {
        Builtin::Abs => numbers::map("abs", args.at(0), f64::abs),
        Builtin::Contains => collections::contains(args),
        Builtin::Floor => numbers::map("floor", args.at(0), f64::floor),
        Builtin::Get => collections::get(args),
        Builtin::Join => strings::join(args.at(0), args.at(1)),
        Builtin::Keys => collections::keys(args.at(0)),
        Builtin::Len => collections::len(args.at(0)),
        Builtin::Lower => strings::recase("lower", args.at(0), str::to_lowercase),
        Builtin::Max => numbers::extreme("max", args, |best, other| other > best),
        Builtin::Min => numbers::extreme("min", args, |best, other| other < best),
        Builtin::Num => numbers::num(args.at(0)),
        Builtin::Range => Range::of(args)?.to_array(),
        Builtin::Slice => collections::slice(args),
        Builtin::Sort => collections::sort(args.at(0)),
        Builtin::Split => strings::split(args.at(0), args.at(1)),
        Builtin::Str => strings::str(args.at(0)),
        Builtin::Upper => strings::recase("upper", args.at(0), str::to_uppercase),
    }
}
