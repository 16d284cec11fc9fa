//! GIMPLE as text, in the manner of GCC's dumps.
//!
//! Since integers have no sign here, operators show it: `/u`, `>>u`, `<u`. `={nsw}` marks
//! arithmetic that cannot overflow, as `={v}` marks a volatile access.

mod print;
mod spelling;

pub use print::Printer;
pub use spelling::Spelled;
