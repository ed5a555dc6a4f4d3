//! Tests of the command line, which run the binary.

mod commands;
mod fit;
mod outputs;
