//! The file system of one compilation: the request's files, over the header root.
//!
//! A path is first reduced by its text alone, so `..` cannot leave this file system. The host is
//! asked only for names under the header root, and not through links that lead out of it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use gimlet_base::FileSystem;

use crate::job::Unit;

/// Where programs see the header root.
const MOUNT: &str = "/usr/include/";
/// How many lookups in the header root a worker remembers.
const REMEMBERED: usize = 4096;

/// The system headers, each read once.
pub struct HeaderRoot {
    folder: PathBuf,
    seen: Mutex<HashMap<String, Option<Arc<[u8]>>>>,
}

impl HeaderRoot {
    /// `folder` is canonical.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, seen: Mutex::default() }
    }

    fn read(&self, name: &str) -> Option<Arc<[u8]>> {
        let mut seen = self.seen.lock().unwrap();
        if let Some(known) = seen.get(name) {
            return known.clone();
        }
        let path = self.folder.join(name).canonicalize().ok();
        let path = path.filter(|path| path.starts_with(&self.folder) && path.is_file());
        let bytes: Option<Arc<[u8]>> = path.and_then(|path| fs::read(path).ok()).map(Arc::from);
        if seen.len() >= REMEMBERED {
            seen.clear();
        }
        seen.insert(name.to_owned(), bytes.clone());
        bytes
    }
}

pub struct Files<'a> {
    source: Arc<[u8]>,
    /// By the name that the request gave. On a client's disk `a/../x.h` need not be `x.h`, so for a
    /// client that sends all its headers only these names count.
    exact: HashMap<&'a str, Arc<[u8]>>,
    reduced: HashMap<String, Arc<[u8]>>,
    headers: Option<&'a HeaderRoot>,
}

impl<'a> Files<'a> {
    pub fn new(unit: &'a Unit, headers: &'a HeaderRoot) -> Self {
        let (mut exact, mut reduced) = (HashMap::new(), HashMap::new());
        for (name, file) in unit.files.iter().chain([(&unit.name, &unit.source)]) {
            let bytes = Arc::<[u8]>::from(&file.bytes[..]);
            reduced.insert(reduce(name), bytes.clone());
            exact.insert(name.as_str(), bytes);
        }
        Self {
            source: exact[unit.name.as_str()].clone(),
            exact,
            reduced,
            headers: unit.header_root.then_some(headers),
        }
    }

    pub fn source(&self) -> Arc<[u8]> {
        self.source.clone()
    }
}

impl FileSystem for Files<'_> {
    fn read(&self, path: &str) -> io::Result<Arc<[u8]>> {
        let found = self.exact.get(path).cloned().or_else(|| {
            let (headers, path) = (self.headers?, reduce(path));
            self.reduced.get(&path).cloned().or_else(|| headers.read(path.strip_prefix(MOUNT)?))
        });
        found.ok_or_else(|| io::Error::from_raw_os_error(libc::ENOENT))
    }
}

/// `path` without `.`, `..` or doubled slashes. A relative path keeps its leading `..`.
fn reduce(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if is_absolute || parts.last().is_some_and(|last| *last != "..") => {
                _ = parts.pop()
            }
            _ => parts.push(part),
        }
    }
    format!("{}{}", if is_absolute { "/" } else { "" }, parts.join("/"))
}
