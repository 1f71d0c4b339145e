//! Numbers to and from text, and their remainder.

use crate::bytes::append;
use crate::error::{Error, Result, error};
use crate::meter::{self, Ticks};

/// Every whole number below this is a double.
pub const EXACT: f64 = (1u64 << 53) as f64;

/// The shortest digits that read back as `number`, with no exponent.
pub fn write(out: &mut Vec<u8>, number: f64) -> Result<()> {
    let size = number.abs();
    if size < EXACT && size.trunc() == size {
        return write_fixed(out, number < 0.0, size as u64, 0);
    }
    // Fifteen digits that read back exactly are the shortest, once trailing zeros are gone.
    let millionths = (size * 1e6).round_ties_even();
    if millionths < 1e15 && millionths / 1e6 == size {
        let (mut digits, mut decimals) = (millionths as u64, 6);
        while digits % 10 == 0 {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        return write_fixed(out, number < 0.0, digits, decimals);
    }
    charge_digits(number)?;
    append(out, number.to_string().as_bytes())
}

/// For hosts: one that has big integers must not take padded digits for an exact value.
pub fn write_for_host(out: &mut Vec<u8>, number: f64) -> Result<()> {
    if number.abs() <= EXACT {
        return write(out, number);
    }
    charge_digits(number)?;
    append(out, format!("{number:e}").as_bytes())
}

fn charge_digits(number: f64) -> Result<()> {
    if !number.is_finite() {
        let name = if number.is_nan() { "NaN" } else { "infinity" };
        return Err(error!("{name} is not a finite number, so it has no text or JSON form"));
    }
    meter::charge(400 + 4 * exponent(number).abs())
}

fn exponent(number: f64) -> Ticks {
    (number.to_bits() >> 52 & 0x7FF) as Ticks - 1023
}

#[inline]
fn write_fixed(out: &mut Vec<u8>, negative: bool, mut digits: u64, decimals: usize) -> Result<()> {
    let mut text = [b'-'; 24];
    let mut start = text.len();
    let point = text.len() - decimals;
    while digits > 0 || start >= point {
        if start == point && decimals > 0 {
            start -= 1;
            text[start] = b'.';
        }
        start -= 1;
        text[start] = b'0' + (digits % 10) as u8;
        digits /= 10;
    }
    meter::charge_each(text.len() - start, 3)?;
    append(out, &text[start - usize::from(negative)..])
}

/// Reads Rust's float syntax: a sign, digits, a fraction, an exponent, `inf` and `nan`.
pub fn parse(text: &str) -> Result<Option<f64>> {
    // Past 19 significant digits the exact algorithm may need big-number arithmetic.
    let hard = text.len() > 19 && {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.trim_matches(['+', '-', '.', '0']).bytes().filter(u8::is_ascii_digit).count() > 19
    };
    meter::charge(if hard { 20_000 } else { 50 } + 4 * text.len() as Ticks)?;
    Ok(text.parse().ok())
}

/// Refuses `number`, which was read from `text`, if that is an integer that reading has changed.
/// A number with an exponent or a fraction is an approximation to begin with.
pub fn check_written(text: &str, number: f64) -> Result<()> {
    if number.abs() < EXACT {
        return Ok(());
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if whole.contains(['e', 'E', 'n', 'N']) || fraction.bytes().any(|digit| digit != b'0') {
        return Ok(());
    }
    whole.parse().map_or_else(|_| Err(too_big(whole)), check_integer)
}

/// Refuses the rounded sum, difference or product of two integers. `exactly` computes it.
/// Past 2^63, the range of 64-bit ids, an operand is an approximation to begin with.
pub fn check_result(left: f64, right: f64, exactly: fn(i128, i128) -> i128) -> Result<()> {
    let is_integer = |number: f64| number.abs() <= 1024.0 * EXACT && number.trunc() == number;
    if is_integer(left) && is_integer(right) {
        check_integer(exactly(left as i128, right as i128))?;
    }
    Ok(())
}

/// Past 2^53 only round numbers such as 10^21 pass: a double holds them, and with at most
/// 15 significant digits their text is exact too.
fn check_integer(integer: i128) -> Result<()> {
    if integer.unsigned_abs() <= EXACT as u128 {
        return Ok(());
    }
    meter::charge(400)?;
    let digits = integer.to_string();
    let is_round = digits.trim_matches(['-', '0']).len() <= 15;
    if is_round && integer as f64 as i128 == integer { Ok(()) } else { Err(too_big(&digits)) }
}

#[cold]
fn too_big(digits: &str) -> Error {
    error!(
        "the integer {digits:.40} is past 2^53, so a cell cannot hold it exactly; \
         keep it in a string, or leave it to a method"
    )
}

/// `left % right` for whole numbers of usual size. NaN means that [`remainder`] must decide.
#[inline(always)]
pub fn quick_remainder(left: f64, right: f64) -> f64 {
    if left.abs() < EXACT / 2.0 && left.trunc() == left && right.trunc() == right {
        (left - (left / right).trunc() * right).copysign(left)
    } else {
        f64::NAN
    }
}

pub fn remainder(left: f64, right: f64) -> Result<f64> {
    if left.is_finite() && right.is_finite() {
        meter::charge(4 * (exponent(left) - exponent(right)).max(0))?;
    }
    Ok(left % right)
}
