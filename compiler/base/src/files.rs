//! The compiler's only way to reach a file.

use std::io;
use std::sync::Arc;

/// The files that one compilation may see.
pub trait FileSystem: Sync {
    /// The contents of the file at `path`, which is absolute or relative to the working folder.
    fn read(&self, path: &str) -> io::Result<Arc<[u8]>>;
}
