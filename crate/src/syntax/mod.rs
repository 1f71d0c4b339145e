//! Source text to a tree.

mod expressions;
mod habits;
mod lexer;
mod parser;
pub mod tree;

pub use parser::parse;
